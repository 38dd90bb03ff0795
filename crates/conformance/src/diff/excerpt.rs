//! Bounds what a finding keeps of an answer, which the target may make of any size.

use serde_json::Value;

/// In bytes of memory, for one value and for all of one answer.
pub const MAX_VALUE: usize = 32 << 10;
const MAX_ANSWER: usize = 1 << 20;
/// About what a value takes in a tree, with its field's name.
const NODE_BYTES: usize = 128;
/// Of a text that is cut.
pub const MAX_TEXT: usize = 200;

pub struct Room(usize);

impl Default for Room {
    fn default() -> Self {
        Self(MAX_ANSWER)
    }
}

impl Room {
    /// A copy, or else a few words on it.
    pub fn keep(&mut self, value: &Value) -> Result<Value, Value> {
        let most = self.0.clamp(NODE_BYTES + MAX_TEXT, MAX_VALUE);
        let Some(left) = left_of(most, value) else {
            return Err(Value::from(match value {
                Value::Array(items) => format!("a list of {} items", items.len()),
                Value::Object(fields) => format!("an object of {} fields", fields.len()),
                _ => cut(value.as_str().unwrap_or_default(), MAX_TEXT),
            }));
        };
        self.0 = self.0.saturating_sub(most - left);
        Ok(value.clone())
    }
}

fn left_of(room: usize, value: &Value) -> Option<usize> {
    let room = room.checked_sub(NODE_BYTES)?;
    match value {
        Value::String(text) => room.checked_sub(text.len()),
        Value::Array(items) => items.iter().try_fold(room, left_of),
        Value::Object(fields) => fields
            .iter()
            .try_fold(room, |room, (name, value)| left_of(room.checked_sub(name.len())?, value)),
        _ => Some(room),
    }
}

pub fn cut(text: &str, most: usize) -> String {
    match text.floor_char_boundary(most) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}
