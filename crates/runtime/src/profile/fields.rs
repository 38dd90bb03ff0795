//! A profile's edits to the fields of a JSON answer.

use super::Computed;
use crate::Cites;
use observations::{Edit, Json, field_name};
use serde_json::{Map, Value};

/// Returns what a computed value rests on.
pub(super) fn apply(edit: &Edit, json: &mut Value, computed: Computed) -> Option<Cites> {
    let at = edit.pointer()?;
    let (parent, name) = (at.rsplit_once('/')?.0, field_name(at));
    let mut each_parent = |change: &dyn Fn(&mut Map<String, Value>)| {
        visit(json, parent, &mut |value| {
            if let Some(fields) = value.as_object_mut() {
                change(fields);
            }
        });
    };
    match edit {
        Edit::FieldAdded { after, json, .. } => {
            let (value, cites) = match json {
                Some(Json(value)) => (value.clone(), None),
                None => computed(&name).map(|(value, cites)| (value, Some(cites)))?,
            };
            each_parent(&|fields| {
                if !fields.contains_key(&name) {
                    place(fields, &name, after, value.clone());
                }
            });
            return cites;
        }
        Edit::FieldDropped { .. } => each_parent(&|fields| drop(fields.shift_remove(&name))),
        Edit::FieldMoved { after, .. } => each_parent(&|fields| {
            if let Some(value) = fields.shift_remove(&name) {
                place(fields, &name, after, value);
            }
        }),
        Edit::FieldRenamed { to, .. } => each_parent(&|fields| {
            let renamed = |(key, value)| (if key == name { to.clone() } else { key }, value);
            *fields = std::mem::take(fields).into_iter().map(renamed).collect();
        }),
        Edit::FieldRetyped { json: Json(example), .. } => visit(json, at, &mut |value| {
            *value = converted(value, example).unwrap_or_else(|| example.clone());
        }),
        Edit::Value { was, json: Json(new), .. } => visit(json, at, &mut |value| {
            if was.as_ref().is_none_or(|Json(was)| was == value) {
                value.clone_from(new);
            }
        }),
        _ => {}
    }
    None
}

fn visit(value: &mut Value, pointer: &str, change: &mut dyn FnMut(&mut Value)) {
    let Some(inside) = pointer.strip_prefix('/') else { return change(value) };
    let (step, rest) = pointer.split_at(inside.find('/').map_or(pointer.len(), |at| at + 1));
    match value {
        Value::Array(items) if step == "/*" => {
            for item in items {
                visit(item, rest, change);
            }
        }
        _ => {
            if let Some(child) = value.pointer_mut(step) {
                visit(child, rest, change);
            }
        }
    }
}

fn place(fields: &mut Map<String, Value>, name: &str, after: &[String], value: Value) {
    let behind = after.iter().find_map(|before| fields.keys().position(|key| key == before));
    let otherwise = if after.is_empty() { 0 } else { fields.len() };
    fields.shift_insert(behind.map_or(otherwise, |index| index + 1), name.to_owned(), value);
}

/// `value` in the type of `example`, where that keeps its meaning.
fn converted(value: &Value, example: &Value) -> Option<Value> {
    let is_scalar = |value: &Value| value.is_number() || value.is_boolean();
    Some(match (value, example) {
        (Value::Number(_) | Value::Bool(_), Value::String(text)) => {
            serde_json::from_str(&text.to_lowercase()).ok().filter(is_scalar)?;
            value.to_string().into()
        }
        (Value::String(text), Value::Number(_)) => Value::Number(text.parse().ok()?),
        (Value::Bool(flag), Value::Number(_)) => u8::from(*flag).into(),
        (Value::Number(number), Value::Bool(_)) => (number.as_f64()? != 0.0).into(),
        (Value::Number(number), Value::Number(like)) if like.is_f64() => number.as_f64()?.into(),
        _ => return None,
    })
}
