//! Chat that arrives over the WebSocket.

use super::text;

const MAX_AUTHOR_LENGTH: usize = 32;
const MAX_MESSAGE_LENGTH: usize = 450;

/// The author and the message as players see them, or `None` if nothing is left of the message.
pub(super) fn tidied(author: &str, message: &str) -> Option<(String, String)> {
    let (author, message) = (tidy(author, MAX_AUTHOR_LENGTH), tidy(message, MAX_MESSAGE_LENGTH));
    let author = if author.is_empty() { "Anonymous".into() } else { author };
    (!message.is_empty()).then_some((author, message))
}

/// The limit counts UTF-16 units, as .NET does.
fn tidy(text: &str, limit: usize) -> String {
    let printable = text.replace(char::is_control, "");
    let spaced = text::words(printable.trim()).join(" ");
    let units: Vec<u16> = spaced.encode_utf16().take(limit + 1).collect();
    if units.len() > limit { String::from_utf16_lossy(&units[..limit]) + "..." } else { spaced }
}
