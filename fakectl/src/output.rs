//! What goes to stdout: JSON or text.

use control::views::CitedBehaviour;
use runtime::printable;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` as one line of JSON, or what `text` makes of it. False if it did not get there.
    pub fn show<T: Serialize>(self, value: &T, text: impl FnOnce(&T) -> String) -> bool {
        let shown = if self.json {
            inert(&serde_json::to_string(value).expect("views have string keys"))
        } else {
            printable(text(value).trim_end())
        };
        shown.is_empty() || control::stdio::print(shown)
    }
}

/// JSON escapes only the controls of ASCII, and a terminal obeys those of Latin-1 too.
fn inert(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for piece in json.split_inclusive(char::is_control) {
        safe += piece.trim_end_matches(char::is_control);
        safe.extend(
            piece
                .chars()
                .next_back()
                .filter(|last| last.is_control())
                .map(|control| format!("\\u{:04x}", control as u32)),
        );
    }
    safe
}

/// Behaviours with their evidence, indented under a heading.
pub fn grounds(behaviours: &[CitedBehaviour]) -> String {
    let mut text = String::new();
    for CitedBehaviour { id, says, grade, evidence } in behaviours {
        text += &format!("  {id} [{grade}]\n    {says}\n");
        for evidence in evidence {
            text += &format!(
                "    - {} on {}, {}: {}\n",
                evidence.grade, evidence.build, evidence.date, evidence.source
            );
            text.extend(
                evidence.probe.iter().map(|probe| format!("      to settle it: {probe}\n")),
            );
        }
    }
    text
}

/// An indented outline of a JSON object. What has no depth of its own stays on one line.
pub fn outline(value: &Value, depth: usize) -> String {
    let is_flat = |value: &Value| {
        !value.is_object()
            && !value.as_array().is_some_and(|items| items.iter().any(Value::is_object))
    };
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let indent = "  ".repeat(depth);
    let entry = |(key, value): (&String, &Value)| {
        if is_flat(value) {
            format!("{indent}{key}: {}\n", plain(value))
        } else {
            format!("{indent}{key}:\n{}", outline(value, depth + 1))
        }
    };
    let item = |item: &Value| {
        let fields = item
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| format!("{key}={}", plain(value)));
        format!("{indent}- {}\n", fields.collect::<Vec<_>>().join(" "))
    };
    match value {
        Value::Object(fields) => fields.iter().map(entry).collect(),
        Value::Array(items) => items.iter().map(item).collect(),
        _ => plain(value),
    }
}
