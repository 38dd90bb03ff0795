//! Where an answer differs from its recording.

use super::{Case, Trust, WireAnswer};
use serde_json::Value;

/// Their values follow the time or the body, which is compared by itself.
const VARYING_HEADERS: [&str; 4] =
    ["Date", "Content-Length", "X-Snapshot-Age-Ms", "X-Predicate-Changed-At-Ms-Ago"];

/// Status, reason, headers in order and case, whether the connection closed, and the body.
pub fn differences(case: &Case, answer: Option<&WireAnswer>) -> Vec<String> {
    let mut found = Vec::new();
    let mut expect = |what: &str, recorded: &dyn std::fmt::Debug, got: &dyn std::fmt::Debug| {
        let (recorded, got) = (format!("{recorded:?}"), format!("{got:?}"));
        if recorded != got {
            found.push(format!("{what}: recorded {recorded}, got {got}"));
        }
    };
    expect("status", &case.status, &answer.map(|answer| answer.status));
    let Some(answer) = answer.filter(|_| case.status.is_some()) else { return found };
    let steady = |headers: &[(String, String)]| -> Vec<String> {
        let line = |(name, value): &(String, String)| {
            if VARYING_HEADERS.contains(&name.as_str()) {
                name.clone()
            } else {
                format!("{name}: {value}")
            }
        };
        headers.iter().map(line).collect()
    };
    if let Some(reason) = &case.reason {
        expect("reason", reason, &answer.reason);
    }
    if let Some(headers) = &case.headers {
        expect("headers", &steady(headers), &steady(&answer.headers));
    }
    if let Some(closed) = &case.closed {
        expect("closed", closed, &answer.closed);
    }
    let Some(body) = &case.body else { return found };
    match (serde_json::from_str::<Value>(body), serde_json::from_str(&answer.body)) {
        _ if case.trust == Trust::Exact && case.volatile.is_empty() => {
            expect("body", body, &answer.body)
        }
        (Ok(recorded), Ok(got)) => {
            expect("indented", &body.contains('\n'), &answer.body.contains('\n'));
            found.extend(json_differences(&recorded, &got, case.trust, &case.volatile));
        }
        (Ok(_), Err(_)) => expect("body", body, &answer.body),
        (Err(_), _) => {}
    }
    found
}

/// Key order and types everywhere, and values where they are trusted and not volatile.
pub fn json_differences(
    recorded: &Value,
    got: &Value,
    trust: Trust,
    volatile: &[String],
) -> Vec<String> {
    let mut found = Vec::new();
    walk("", recorded, got, trust == Trust::Exact, volatile, &mut found);
    found
}

fn walk(
    at: &str,
    recorded: &Value,
    got: &Value,
    exact: bool,
    volatile: &[String],
    found: &mut Vec<String>,
) {
    let covers = |pointer: &String| {
        pointer.split('/').count() == at.split('/').count()
            && pointer
                .split('/')
                .zip(at.split('/'))
                .all(|(wanted, part)| wanted == part || wanted == "*")
    };
    let exact = exact && !volatile.iter().any(covers);
    match (recorded, got) {
        (Value::Object(recorded), Value::Object(got)) if recorded.keys().eq(got.keys()) => {
            for ((key, recorded), got) in recorded.iter().zip(got.values()) {
                walk(&format!("{at}/{key}"), recorded, got, exact, volatile, found);
            }
        }
        (Value::Array(recorded), Value::Array(got)) if !exact || recorded.len() == got.len() => {
            for (index, (recorded, got)) in recorded.iter().zip(got).enumerate() {
                walk(&format!("{at}/{index}"), recorded, got, exact, volatile, found);
            }
        }
        (Value::String(_), Value::String(_))
        | (Value::Bool(_), Value::Bool(_))
        | (Value::Number(_), Value::Number(_))
            if !exact => {}
        _ if recorded == got && !recorded.is_object() => {}
        _ => found.push(format!("{at}: recorded {recorded}, got {got}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn volatile_values_may_differ_but_order_and_types_may_not() {
        let count = |got| {
            json_differences(
                &json!({"a": [{"t": 1}], "b": 1}),
                &got,
                Trust::Exact,
                &["/a/*/t".into()],
            )
            .len()
        };
        assert_eq!(count(json!({"a": [{"t": 2}], "b": 1})), 0);
        assert_eq!(count(json!({"a": [{"t": "1"}], "b": 2})), 2);
        assert_eq!(count(json!({"b": 1, "a": [{"t": 1}]})), 1);
    }
}
