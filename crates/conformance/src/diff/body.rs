//! Compares a JSON body with the fake's shape, down to every item of every list.

use std::collections::BTreeMap;

use observations::{Edit, Json};
use serde_json::{Map, Value, json};

use super::fields::{Matching, neighbours};
use super::finding::{Finding, Kind, aimed};
use super::leeway::{Context, Leeway};
use super::sample::OPENAPI;
use super::shape::Shape;

/// In one answer. The walk ends with the item in which it gets there, so that what it counted stays whole.
pub const MAX_FINDINGS: usize = 1000;

/// A place in a body.
#[derive(Clone, Default)]
struct Place {
    exact: String,
    /// With `*` for each index.
    general: String,
}

impl Place {
    fn field(&self, name: &str) -> Self {
        let step = format!("/{}", name.replace('~', "~0").replace('/', "~1"));
        Self { exact: self.exact.clone() + &step, general: self.general.clone() + &step }
    }

    fn item(&self, index: usize) -> Self {
        Self { exact: format!("{}/{index}", self.exact), general: format!("{}/*", self.general) }
    }
}

struct Walk<'a> {
    context: &'a Context<'a>,
    /// How often each general place was come to.
    visits: BTreeMap<String, usize>,
    /// Each with its general place.
    found: Vec<(String, Finding)>,
}

/// In the order in which the edits must be made.
pub fn compare(context: &Context, shape: &Shape) -> Vec<Finding> {
    let mut walk = Walk { context, visits: BTreeMap::new(), found: Vec::new() };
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

impl Walk<'_> {
    fn note(&mut self, place: &Place, kind: Kind, [fake, real]: [Value; 2], edit: Edit) {
        let kind = match kind {
            Kind::Added | Kind::Removed if self.lists_routes() => Kind::Route,
            kind => kind,
        };
        let edit = Some(aimed(edit, place.exact.clone())).filter(|_| !place.exact.is_empty());
        let finding = Finding { place: place.exact.clone(), kind, fake, real, edit };
        self.found.push((place.general.clone(), finding));
    }

    fn lists_routes(&self) -> bool {
        self.context.question.request == OPENAPI && self.context.body.get("paths").is_some()
    }

    fn value(&mut self, shape: &Shape, leeway: Leeway, real: &Value, place: &Place) {
        *self.visits.entry(place.general.clone()).or_default() += 1;
        if let Some(kind) = self.context.objection(shape, leeway, real) {
            let edit = new_value(shape, kind, real, place);
            return self.note(place, kind, [shape.example(), real.clone()], edit);
        }
        match (real, &shape.items) {
            (Value::Object(fields), _) => self.object(shape, leeway, fields, place),
            // Of the items of a list that was recorded empty, nothing is known.
            (Value::Array(_), Some(items))
                if items.types.is_empty() && matches!(leeway, Leeway::Any) => {}
            (Value::Array(all), Some(items)) => {
                for (index, item) in all.iter().enumerate() {
                    if self.found.len() >= MAX_FINDINGS {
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
            self.note(
                &place.field(name),
                kind,
                [example, Value::Null],
                Edit::FieldDropped { at: at() },
            );
        }
        for (&new, &old) in &matching.renamed {
            let edit = Edit::FieldRenamed { at: at(), to: new.into() };
            self.note(&place.field(old), Kind::Renamed, [json!(old), json!(new)], edit);
        }
        let names: Vec<_> = real.keys().map(String::as_str).collect();
        for (index, (name, value)) in real.iter().enumerate().take(most_fields) {
            let (here, known_as) = (place.field(name), matching.fake_name(name));
            let after = || neighbours(&names[..index]);
            let Some(field) = shape.fields.get(known_as) else {
                let edit =
                    Edit::FieldAdded { at: at(), after: after(), json: Some(Json(value.clone())) };
                self.note(&here, Kind::Added, [Value::Null, value.clone()], edit);
                continue;
            };
            if matching.moved.contains(&known_as) {
                let sides = [json!(shape.orders[0]), json!(names)];
                self.note(
                    &here,
                    Kind::Reordered,
                    sides,
                    Edit::FieldMoved { at: at(), after: after() },
                );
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
                    Edit::FieldAdded { at: at(), after: after(), json: Some(Json(Value::Null)) };
                self.note(&here, Kind::Null, [json!("absent"), Value::Null], edit);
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
