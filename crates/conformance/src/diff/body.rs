//! Compares a JSON body with the fake's shape, down to every item of every list.

use std::collections::BTreeMap;

use observations::{Edit, Json};
use serde_json::{Map, Value, json};

use super::excerpt::{MAX_TEXT, Room, cut};
use super::fields::{Matching, neighbours};
use super::finding::{Finding, Kind, aimed};
use super::leeway::{Context, Leeway, has_passed};
use super::question::OPENAPI;
use super::redaction::Redaction;
use super::shape::{Shape, type_of};

/// In one answer. The walk ends with the item in which it gets there, so that what it counted stays whole.
pub const MAX_FINDINGS: usize = 1000;

/// A place in a body.
#[derive(Clone, Default)]
struct Place {
    exact: String,
    /// With `*` for each index.
    general: String,
    /// A name in it was too long to keep, so no edit can be aimed at it.
    is_cut: bool,
}

impl Place {
    fn field(&self, name: &str) -> Self {
        let step = format!("/{}", cut(name, MAX_TEXT).replace('~', "~0").replace('/', "~1"));
        let is_cut = name.len() > MAX_TEXT;
        Self { exact: self.exact.clone() + &step, general: self.general.clone() + &step, is_cut }
    }

    fn item(&self, index: usize) -> Self {
        Self {
            exact: format!("{}/{index}", self.exact),
            general: format!("{}/*", self.general),
            is_cut: false,
        }
    }
}

struct Walk<'a> {
    context: &'a Context<'a>,
    /// How often each general place was come to.
    visits: BTreeMap<String, usize>,
    /// Each with its general place.
    found: Vec<(String, Finding)>,
    room: Room,
}

/// In the order in which the edits must be made.
pub fn compare(context: &Context, shape: &Shape) -> Vec<Finding> {
    let mut walk =
        Walk { context, visits: BTreeMap::new(), found: Vec::new(), room: Room::default() };
    walk.value(shape, context.of_field(""), context.body, &Place::default());
    let mut counts = BTreeMap::<_, usize>::new();
    for (general, finding) in &walk.found {
        *counts.entry((general.clone(), finding.kind)).or_default() += 1;
    }
    let generalise = |(general, mut finding): (String, Finding)| {
        let parent = general.rsplit_once('/').map_or("", |(parent, _)| parent);
        let chances =
            walk.visits.get(if general.ends_with("/*") { general.as_str() } else { parent });
        let is_in_every_item = chances == counts.get(&(general.clone(), finding.kind));
        let is_of_one_value = matches!(finding.edit, Some(Edit::Value { was: Some(_), .. }));
        if is_in_every_item || is_of_one_value {
            finding.edit = finding.edit.map(|edit| aimed(edit, general));
        }
        finding
    };
    walk.found.into_iter().map(generalise).collect()
}

/// Undoes what a credential that is called like a field did to that field's name.
pub fn restore_names(redaction: &Redaction, shape: &Shape, real: &mut Value) {
    match (real, &shape.items) {
        (Value::Object(fields), _) => {
            redaction.restore_names(fields, shape.fields.keys());
            for (name, value) in fields {
                if let Some(shape) = shape.fields.get(name) {
                    restore_names(redaction, shape, value);
                }
            }
        }
        (Value::Array(all), Some(items)) => {
            all.iter_mut().for_each(|item| restore_names(redaction, items, item));
        }
        _ => {}
    }
}

impl Walk<'_> {
    /// `edit` is called only for a value that is small enough to keep.
    fn note(
        &mut self,
        place: &Place,
        kind: Kind,
        fake: Value,
        real: &Value,
        edit: impl FnOnce() -> Edit,
    ) {
        let kind = match kind {
            Kind::Added | Kind::Removed if self.lists_routes() => Kind::Route,
            kind => kind,
        };
        let real = self.room.keep(real);
        let can_edit = real.is_ok() && !place.exact.is_empty() && !place.is_cut;
        let edit = can_edit.then(|| aimed(edit(), place.exact.clone()));
        let real = real.unwrap_or_else(|words| words);
        let finding = Finding { place: place.exact.clone(), kind, fake, real, edit };
        self.found.push((place.general.clone(), finding));
    }

    fn lists_routes(&self) -> bool {
        self.context.question.request == OPENAPI && self.context.body.get("paths").is_some()
    }

    fn value(&mut self, shape: &Shape, leeway: Leeway, real: &Value, place: &Place) {
        *self.visits.entry(place.general.clone()).or_default() += 1;
        if let Some(kind) = self.context.objection(shape, leeway, real) {
            let edit = || new_value(shape, kind, real, place);
            return self.note(place, kind, shape.example(), real, edit);
        }
        match (real, &shape.items) {
            // Only a mask allows this type, and the fake has shown nothing of what is in it.
            _ if !shape.types.contains(&type_of(real)) => {}
            (Value::Object(fields), _) => self.object(shape, leeway, fields, place),
            // Of the items of a list that was recorded empty, nothing is known.
            (Value::Array(_), Some(items))
                if items.types.is_empty() && matches!(leeway, Leeway::Any) => {}
            (Value::Array(all), Some(items)) => {
                for (index, item) in all.iter().enumerate() {
                    if self.found.len() >= MAX_FINDINGS || has_passed(self.context.deadline) {
                        break;
                    }
                    self.value(items, leeway, item, &place.item(index));
                }
            }
            _ => {}
        }
    }

    fn object(&mut self, shape: &Shape, outer: Leeway, real: &Map<String, Value>, place: &Place) {
        let context = self.context;
        let at = String::new;
        let most_fields = shape.fields.len() + MAX_FINDINGS;
        let may_rename = !self.lists_routes() && real.len() <= most_fields;
        let matching = Matching::of(context, shape, real, may_rename);
        for &name in &matching.missing {
            let example = shape.fields[name].example();
            let kind = if example.is_null() { Kind::Null } else { Kind::Removed };
            let edit = || Edit::FieldDropped { at: at() };
            self.note(&place.field(name), kind, example, &Value::Null, edit);
        }
        for (&new, &old) in &matching.renamed {
            let edit = || Edit::FieldRenamed { at: at(), to: new.into() };
            self.note(&place.field(old), Kind::Renamed, json!(old), &json!(new), edit);
        }
        let names: Vec<_> = real.keys().map(String::as_str).collect();
        for (index, (name, value)) in real.iter().enumerate().take(most_fields) {
            let (here, known_as) = (place.field(name), matching.fake_name(name));
            let after = || neighbours(&names[..index]);
            let Some(field) = shape.fields.get(known_as) else {
                let edit = || Edit::FieldAdded {
                    at: at(),
                    after: after(),
                    json: Some(Json(value.clone())),
                };
                self.note(&here, Kind::Added, Value::Null, value, edit);
                continue;
            };
            if matching.moved.contains(&known_as) {
                let edit = || Edit::FieldMoved { at: at(), after: after() };
                self.note(&here, Kind::Reordered, json!(shape.orders[0]), &json!(names), edit);
            }
            let leeway = if matches!(outer, Leeway::Any) || context.is_recorded(known_as) {
                Leeway::Any
            } else {
                context.of_field(known_as)
            };
            let is_null_for_absent = context.objection(field, leeway, value) == Some(Kind::Null)
                && !context.is_due(shape, known_as);
            if is_null_for_absent && !shape.always_has(known_as) {
                let edit =
                    || Edit::FieldAdded { at: at(), after: after(), json: Some(Json(Value::Null)) };
                self.note(&here, Kind::Null, json!("absent"), &Value::Null, edit);
            } else {
                self.value(field, leeway, value, &here);
            }
        }
    }
}

/// The narrowest edit that gives `real`, so that the fake's other values go on following the farm.
fn new_value(shape: &Shape, kind: Kind, real: &Value, place: &Place) -> Edit {
    let (at, json) = (String::new(), Json(real.clone()));
    let letters = |value: &Value| value.to_string().to_lowercase().replace(['_', '-', ' '], "");
    let respelt = shape.values.iter().find(|fake| letters(fake) == letters(real));
    let usual = || shape.values.first().filter(|_| place.exact == place.general).cloned();
    let was = match kind {
        Kind::Type => return Edit::FieldRetyped { at, json },
        Kind::Null if shape.items.is_some() => Some(json!([])),
        Kind::Text => shape.values.first().cloned(),
        Kind::Value if real.is_string() => respelt.cloned().or_else(usual),
        _ => None,
    };
    Edit::Value { at, was: was.map(Json), json }
}
