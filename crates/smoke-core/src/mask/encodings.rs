//! The forms that a private value takes in a server's text and in smoke's files.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::escape;

/// `value` itself is among them.
pub fn escaped(value: &str) -> BTreeSet<String> {
    let (in_html, in_query) = (escape::markup(value), in_query(value));
    BTreeSet::from([
        value.to_owned(),
        in_json(value),
        // A JSON body is itself a string in the recording.
        in_json(&in_json(value)),
        in_json_of_dotnet(value),
        in_html.replace('\'', "&#39;"),
        in_html.replace('\'', "&#x27;"),
        in_html,
        escape::markdown(value),
        in_query.replace('+', "%20"),
        in_query,
    ])
}

/// A value looks different at each of three offsets. Short forms would turn up by chance.
pub fn in_base64(value: &str) -> impl Iterator<Item = String> {
    let tails = (0..3).filter_map(|offset| value.as_bytes().get(offset..));
    let forms = tails.map(|tail| {
        let encoded = STANDARD_NO_PAD.encode(tail);
        // The last letter may also hold bits of what follows the value.
        encoded[..tail.len() * 4 / 3].to_owned()
    });
    forms.filter(|form| form.len() >= 8)
}

fn in_query(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

fn in_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// As `System.Text.Json` writes the events in the server's log.
fn in_json_of_dotnet(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(b'\\') => r"\\".to_owned(),
        Ok(byte @ b' '..=b'~') if !b"\"&'+<>`".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04X}"),
    };
    text.encode_utf16().map(unit).collect()
}
