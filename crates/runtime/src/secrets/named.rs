//! Values that are secret by their name or place. A wrong key is a secret too, though no fake knows it.

use std::ops::Range;

const PARAMETER_WORDS: [&str; 7] = ["key", "pass", "token", "secret", "auth", "ticket", "cookie"];
const FIELD_NAMES: [&str; 4] = ["key", "auth", "pass", "pwd"];
const FIELD_ENDINGS: [&str; 13] = [
    "token",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "ticket",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "authorization",
    "cookie",
    "credentials",
];
const MAX_NAME_BYTES: usize = 64;
const LOGIN: &[u8] = b"!login";

/// For the name of a header or of a query's parameter.
pub(super) fn is_secret_parameter(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    PARAMETER_WORDS.iter().any(|word| name.contains(word))
}

/// Narrower, since bodies have fields such as `author` and `farmTypeKey`.
pub(super) fn is_secret_field(name: &[u8]) -> bool {
    let letters = name.iter().filter(|byte| byte.is_ascii_alphabetic());
    let name: Vec<u8> = letters.map(u8::to_ascii_lowercase).collect();
    FIELD_NAMES.iter().any(|whole| name == whole.as_bytes())
        || FIELD_ENDINGS.iter().any(|ending| name.ends_with(ending.as_bytes()))
}

fn is_quote(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

/// The values of the fields that `is_secret` names. The text may be a form, or JSON that is cut or as sloppy as
/// the server allows, so it is scanned and not parsed.
pub(super) fn fields(text: &[u8], is_secret: fn(&[u8]) -> bool) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    for at in memchr::memchr2_iter(b':', b'=', text) {
        if found.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let before = text[..at].trim_ascii_end();
        let before = &before[..before.len() - usize::from(before.last().is_some_and(is_quote))];
        let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let length = before.iter().rev().take(MAX_NAME_BYTES).take_while(in_name).count();
        if is_secret(&before[before.len() - length..]) {
            found.extend(value_after(text, at));
        }
    }
    found
}

fn value_after(text: &[u8], separator: usize) -> Option<Range<usize>> {
    let rest = text[separator + 1..].trim_ascii_start();
    let start = text.len() - rest.len();
    if is_quote(rest.first()?) {
        return Some(start + 1..end_of_string(text, start + 1, rest[0]));
    }
    match rest[0] {
        // Its own fields have names.
        b'{' => return None,
        b'[' => {
            return Some(start..end_of_string(text, start, b']').saturating_add(1).min(text.len()));
        }
        _ => {}
    }
    let ends: &[u8] = if text[separator] == b'=' { b"&\"\\\r\n" } else { b",}]\"\\\r\n" };
    let length = rest.iter().position(|byte| ends.contains(byte)).unwrap_or(rest.len());
    let value = rest[..length].trim_ascii_end();
    (!matches!(value, b"true" | b"false" | b"null")).then_some(start..start + value.len())
}

fn end_of_string(text: &[u8], mut at: usize, quote: u8) -> usize {
    while at < text.len() && text[at] != quote {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at.min(text.len())
}

/// What follows `!login` at the start of a value, which is the password or a near miss.
pub(super) fn login_attempts(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    for at in memchr::memchr_iter(b'!', text) {
        let start = at + LOGIN.len();
        let is_login = text.get(at..start).is_some_and(|word| word.eq_ignore_ascii_case(LOGIN));
        if !is_login || found.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let end = match text[..at].trim_ascii_end().last() {
            Some(quote) if is_quote(quote) => end_of_string(text, start, *quote),
            Some(b'=') => end_of_string(text, start, b'&'),
            None => text.len(),
            Some(_) => continue,
        };
        found.push(end - text[start..end].trim_ascii_start().len()..end);
    }
    found
}
