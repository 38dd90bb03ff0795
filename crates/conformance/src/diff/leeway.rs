//! Which values may differ from the fake's: the ledger's masks, and what a profile has added.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use observations::conformance::{JsonType, Mask, Rules, Sign};
use observations::{Change, Edit, field_name};
use regex_lite::Regex;
use serde_json::Value;

use super::finding::Kind;
use super::question::Question;
use super::redaction::Redaction;
use super::sample::Seen;
use super::shape::{Shape, type_of};

pub struct Ruling {
    pub rules: Rules,
    patterns: BTreeMap<String, Regex>,
}

impl Ruling {
    pub fn new(rules: Rules) -> Result<Self, String> {
        let compile = |pattern: &String| match Regex::new(&format!("^(?:{pattern})$")) {
            Ok(regex) => Ok((pattern.clone(), regex)),
            Err(error) => Err(format!("conformance.toml: pattern {pattern:?}: {error}")),
        };
        let patterns = rules.masks.iter().filter_map(|mask| mask.pattern.as_ref()).map(compile);
        Ok(Self { patterns: patterns.collect::<Result<_, _>>()?, rules })
    }

    /// The signs in other answers that hold for this deployment, each by its request and pointer.
    pub fn signs_in(&self, seen: &Seen) -> BTreeSet<(&str, &str)> {
        let signs = self.rules.optionals.iter().flat_map(|it| it.due_if.iter().chain(&it.unless));
        let signs = signs.filter_map(|sign| Some((sign.request.as_deref()?, sign.at.as_str())));
        let mut signs: BTreeSet<_> = signs.collect();
        signs.retain(|(request, at)| seen.value(request, at).is_some_and(|it| is_set(&it)));
        signs
    }
}

#[derive(Clone, Copy)]
pub enum Leeway<'a> {
    /// Only what the fake gives.
    None,
    Masked(&'a Mask),
    /// Only its type is known.
    Any,
}

/// All that bears on one answer of the target.
pub struct Context<'a> {
    pub ruling: &'a Ruling,
    pub signs: &'a BTreeSet<(&'a str, &'a str)>,
    pub redaction: &'a Redaction,
    pub deadline: Option<Instant>,
    pub question: &'a Question,
    /// The question, as `conformance.toml` names it.
    pub asked: String,
    /// The profile's changes to this answer.
    pub changes: Vec<&'a Change>,
    pub body: &'a Value,
}

impl<'a> Context<'a> {
    fn is_among(&self, requests: &[String]) -> bool {
        requests.is_empty() || requests.contains(&self.asked)
    }

    /// The ledger knows a field by the name that it has in the default build.
    fn first_name(&self, name: &str) -> String {
        self.changes.iter().rev().fold(name.to_owned(), |name, change| match &change.edit {
            Edit::FieldRenamed { at, to } if *to == name => field_name(at),
            _ => name,
        })
    }

    pub fn of_field(&self, name: &str) -> Leeway<'a> {
        let name = self.first_name(name);
        let is_added = self.changes.iter().any(
            |change| matches!(&change.edit, Edit::FieldAdded { at, .. } if field_name(at) == name),
        );
        let mut masks = self.ruling.rules.masks.iter().rev();
        let mask = masks.find(|mask| mask.fields.contains(&name) && self.is_among(&mask.requests));
        mask.map_or(if is_added { Leeway::Any } else { Leeway::None }, Leeway::Masked)
    }

    /// Whether the profile adds the field with a recorded value, of which nothing more is known.
    pub fn is_recorded(&self, name: &str) -> bool {
        let name = self.first_name(name);
        self.changes.iter().any(|change| {
            matches!(&change.edit, Edit::FieldAdded { at, json: Some(_), .. } if field_name(at) == name)
        })
    }

    pub fn of_header(&self, header: &str) -> Leeway<'a> {
        let varies = self.changes.iter().any(
            |change| matches!(&change.edit, Edit::Header { name, varies: true, .. } if name == header),
        );
        let mut masks = self.ruling.rules.masks.iter();
        match masks.find(|mask| mask.headers.iter().any(|name| name == header)) {
            Some(mask) => Leeway::Masked(mask),
            None if varies => Leeway::Any,
            None => Leeway::None,
        }
    }

    pub fn is_due(&self, parent: &Shape, name: &str) -> bool {
        let first_name = self.first_name(name);
        let mut optionals = self.ruling.rules.optionals.iter();
        match optionals.find(|it| it.fields.contains(&first_name) && self.is_among(&it.requests)) {
            None => parent.always_has(name),
            Some(optional) => {
                let any = |signs: &[Sign]| signs.iter().any(|sign| self.holds(sign));

                any(&optional.due_if) && !any(&optional.unless)
            }
        }
    }

    fn holds(&self, Sign { request, at }: &Sign) -> bool {
        match request {
            Some(request) => self.signs.contains(&(request, at)),
            None => self.body.pointer(at).is_some_and(is_set),
        }
    }

    /// What is wrong with `real` itself, whatever it may hold.
    pub fn objection(&self, shape: &Shape, leeway: Leeway, real: &Value) -> Option<Kind> {
        let also = if let Leeway::Masked(mask) = leeway { mask.also.as_slice() } else { &[] };
        let has = |kind| shape.types.contains(&kind) || also.contains(&kind);
        let kind = type_of(real);
        // A JSON library in a proxy may write 60.0 as 60.
        if !(has(kind) || (kind == JsonType::Integer && has(JsonType::Number))) {
            return Some(if real.is_null() { Kind::Null } else { Kind::Type });
        }
        let is_scalar = !matches!(kind, JsonType::Null | JsonType::Array | JsonType::Object);
        if !is_scalar || shape.values.contains(real) {
            return None;
        }
        let objection = match leeway {
            Leeway::Any => None,
            Leeway::None if real.is_string() && shape.values.len() == 1 => Some(Kind::Text),
            Leeway::None => Some(Kind::Value),
            Leeway::Masked(mask) => self.breach(mask, real).filter(|_| {
                // Where the profile itself leaves the mask, its value sets the format.
                let mut accepted = shape.values.iter().filter(|it| self.breach(mask, it).is_some());
                !(mask.one_of.is_empty() && accepted.any(|fake| outline(fake) == outline(real)))
            }),
        };
        objection.filter(|_| !shape.values.iter().any(|fake| self.is_same(fake, real)))
    }

    fn breach(&self, mask: &Mask, value: &Value) -> Option<Kind> {
        if let Some(number) = value.as_f64() {
            let is_outside = mask.least.is_some_and(|least| number < least)
                || mask.most.is_some_and(|most| number > most);
            return is_outside.then_some(Kind::Value);
        }
        let text = value.as_str()?;
        let is_listed = |known: &String| self.redaction.is_same(known, text);
        if !mask.one_of.is_empty() && !mask.one_of.iter().any(is_listed) {
            return Some(Kind::Value);
        }
        let pattern = &self.ruling.patterns[mask.pattern.as_ref()?];
        (!pattern.is_match(text) && !self.redaction.is_in(text)).then_some(Kind::Format)
    }

    fn is_same(&self, fake: &Value, real: &Value) -> bool {
        match (fake, real) {
            (Value::String(fake), Value::String(real)) => self.redaction.is_same(fake, real),
            _ => fake == real,
        }
    }
}

fn is_set(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false))
}

pub fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

/// A value's punctuation: each run of letters and digits becomes one `x`.
fn outline(value: &Value) -> String {
    let text = value.to_string();
    let mut marks: Vec<_> =
        text.chars().map(|it| if it.is_alphanumeric() { 'x' } else { it }).collect();
    marks.dedup();
    marks.into_iter().collect()
}
