//! Compares one answer with the fake's: status, headers, then body.

use std::collections::BTreeSet;

use observations::Edit;
use serde_json::{Value, json};

use super::body;
use super::excerpt::MAX_VALUE;
use super::finding::{Finding, Kind};
use super::leeway::{Context, Leeway};
use super::reference::Expected;
use super::reply::Reply;
use super::sample::Sample;

/// `expected` is the fake's usual status.
pub fn status(sample: &Sample, expected: u16, real: u16) -> Finding {
    let is_server = sample.question.service == "server";
    let edit = match (expected, real) {
        (401, 200) if sample.locked => Edit::RoutePublic,
        (200, 401) if sample.locked => Edit::RouteGuarded,
        (200 | 101, 404) if is_server => Edit::RouteGone,
        _ => Edit::Status { to: real },
    };
    let is_route = (real == 404 && expected < 400) || (expected == 404 && real < 400);
    Finding {
        place: "status".into(),
        kind: if is_route { Kind::Route } else { Kind::Status },
        fake: json!(expected),
        real: json!(real),
        // Data cannot bring a route into being.
        edit: Some(edit).filter(|_| real >= 200 && !(expected == 404 && real < 300)),
    }
}

pub fn content(context: &Context, expected: &Expected, real: &Reply) -> Vec<Finding> {
    let fake = &expected.headers;
    let names: BTreeSet<_> = fake.fields.keys().chain(real.headers.keys()).collect();
    let header = |name: &String| {
        let leeway = context.of_header(name);
        let (shape, value) = (fake.fields.get(name), real.headers.get(name));
        let conforms = match (shape, value) {
            _ if matches!(leeway, Leeway::Masked(mask) if mask.ignored) => true,
            (Some(shape), Some(value)) => context.objection(shape, leeway, &json!(value)).is_none(),
            (Some(_), None) => !fake.always_has(name),
            (None, _) => false,
        };
        let edit = match value.cloned() {
            Some(value) => Edit::Header { name: name.clone(), value, varies: false },
            None => Edit::HeaderDropped { name: name.clone() },
        };
        (!conforms).then(|| Finding {
            place: name.clone(),
            kind: Kind::Header,
            fake: shape.map_or(Value::Null, |shape| shape.example()),
            real: json!(value),
            edit: Some(edit),
        })
    };
    let mut findings: Vec<_> = names.into_iter().filter_map(header).collect();
    let mut of_body = body::compare(context, &expected.body);
    // A fixed text can stand for an error's body, but not for what a route tells of the farm.
    let is_fixed = real.status != 200 && real.status != 101 && real.text.len() <= MAX_VALUE;
    for whole in of_body.iter_mut().filter(|finding| finding.place.is_empty() && is_fixed) {
        whole.edit = Some(Edit::Body { text: real.text.to_string() });
    }
    findings.append(&mut of_body);
    findings
}
