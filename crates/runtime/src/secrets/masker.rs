//! Masks what callers sent and got. All the rest of a text stays byte for byte.

use super::{named, spelling::Spelling};
use memchr::memmem::Finder;
use std::{cell::RefCell, collections::HashMap, ops::Range};

pub(crate) const MASK: &str = "***";
/// A shorter secret is masked only where it stands alone, or it would blank out parts of ordinary words.
pub(super) const SHORTEST_MASKED_ANYWHERE: usize = 6;
/// A shorter line that ends in `…` was written so, and not cut.
const SHORTEST_CUT_LINE: usize = 2000;
/// The words of a credential that tell what went wrong with it, and give nothing away.
const TELLING_WORDS: [&str; 10] =
    ["bearer", "bearer:", "basic", "token", "apikey", "bot", "digest", "undefined", "null", "none"];

type Rule = fn(&[u8]) -> Vec<Range<usize>>;

pub(crate) struct Masker {
    secrets: Vec<Finder<'static>>,
    /// A poller gets the same few answers thousands of times.
    bodies: RefCell<HashMap<String, String>>,
}

impl Masker {
    pub(super) fn new<'a>(secrets: impl Iterator<Item = &'a str>) -> Self {
        let secrets = secrets.map(|secret| Finder::new(secret).into_owned()).collect();
        Self { secrets, bodies: RefCell::default() }
    }

    /// A path or a line of chat. One that ends in `…` may have been cut there.
    pub fn line(&self, text: &str) -> String {
        self.line_with(text, |_| Vec::new())
    }

    /// A header's name, which has lost its capitals.
    pub fn name(&self, name: &str) -> String {
        let is_it = |secret: &Finder| secret.needle().eq_ignore_ascii_case(name.as_bytes());
        if self.secrets.iter().any(is_it) { MASK.into() } else { self.line(name) }
    }

    pub fn hides_parameter(name: &str) -> bool {
        named::is_secret_parameter(name)
    }

    pub fn query(&self, query: &str) -> String {
        self.line_with(query, |text| {
            let (mut found, mut start) = (secret_values(text), 0);
            for pair in text.split(|&byte| byte == b'&') {
                if let Some(at) = memchr::memchr(b'=', pair)
                    && named::is_secret_parameter(&String::from_utf8_lossy(&pair[..at]))
                {
                    found.push(start + at + 1..start + pair.len());
                }
                start += pair.len() + 1;
            }
            found
        })
    }

    pub fn header(&self, name: &str, value: &[u8]) -> String {
        // Python and browsers send a header's letters as Latin-1.
        let value = str::from_utf8(value)
            .map_or_else(|_| value.iter().copied().map(char::from).collect(), str::to_owned);
        if named::is_secret_parameter(name) {
            self.credential(&value)
        } else {
            self.mask(&value, false, secret_values)
        }
    }

    /// Keeps `Bearer` and the like, so that a malformed credential looks different from a wrong one.
    fn credential(&self, value: &str) -> String {
        let is_telling = |word: &&str| {
            TELLING_WORDS.iter().any(|telling| telling.eq_ignore_ascii_case(word.trim_end()))
        };
        let length = value.split_inclusive(' ').take_while(is_telling).map(str::len).sum();
        self.line(&value[..length]) + if length < value.len() { MASK } else { "" }
    }

    pub fn body(&self, text: &str, is_cut: bool) -> String {
        if is_cut {
            return self.mask(text, true, secret_values);
        }
        let mut bodies = self.bodies.borrow_mut();
        bodies.entry(text.into()).or_insert_with(|| self.mask(text, false, secret_values)).clone()
    }

    /// A WebSocket's first message, where a caller may have put a key anywhere.
    pub fn login(&self, text: &str, is_cut: bool) -> String {
        if !text.trim_start().starts_with('{') {
            return self.credential(text);
        }
        self.mask(text, is_cut, |text| {
            named::fields(text, |name| !name.eq_ignore_ascii_case(b"type"))
        })
    }

    /// The value of a JSON field, as JSON.
    pub fn field(&self, name: &str, value: &serde_json::Value) -> String {
        if named::is_secret_field(name.as_bytes()) {
            format!("\"{MASK}\"")
        } else {
            self.body(&value.to_string(), false)
        }
    }

    fn line_with(&self, text: &str, rule: Rule) -> String {
        match text.strip_suffix('…').filter(|start| start.len() >= SHORTEST_CUT_LINE) {
            Some(start) => self.mask(start, true, rule),
            None => self.mask(text, false, rule),
        }
    }

    /// A text that `is_cut` loses an end that may be the start of a secret, and gains `…`.
    fn mask(&self, text: &str, is_cut: bool, rule: Rule) -> String {
        let (mut hidden, mut end) = (Vec::new(), text.len());
        for spelling in Spelling::all(text) {
            let bytes = &spelling.bytes[..];
            let known = self.secrets.iter().flat_map(|secret| occurrences(secret, bytes));
            hidden.extend(known.chain(rule(bytes)).map(|range| spelling.in_original(range)));
            if is_cut {
                let begun = self.secrets.iter().map(|secret| begun_at_end(secret.needle(), bytes));
                let start = bytes.len() - begun.max().unwrap_or(0);
                end = end.min(spelling.in_original(start..start).start);
            }
        }
        hidden.retain(|range| !range.is_empty() && range.start < end);
        let masked = blank_out(&text[..text.floor_char_boundary(end)], hidden);
        if is_cut { masked + "…" } else { masked }
    }
}

fn secret_values(text: &[u8]) -> Vec<Range<usize>> {
    [named::fields(text, named::is_secret_field), named::login_attempts(text)].concat()
}

fn occurrences<'a>(secret: &'a Finder, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> {
    let length = secret.needle().len();
    let is_break = |at: Option<usize>| {
        at.and_then(|at| text.get(at)).is_none_or(|byte| !byte.is_ascii_alphanumeric())
    };
    secret.find_iter(text).map(move |start| start..start + length).filter(move |range| {
        length >= SHORTEST_MASKED_ANYWHERE
            || (is_break(range.start.checked_sub(1)) && is_break(Some(range.end)))
    })
}

/// How much of the secret's start the text ends in.
fn begun_at_end(secret: &[u8], text: &[u8]) -> usize {
    (1..secret.len()).rev().find(|&length| text.ends_with(&secret[..length])).unwrap_or(0)
}

fn blank_out(text: &str, mut hidden: Vec<Range<usize>>) -> String {
    hidden.sort_by_key(|range| range.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), None);
    for range in hidden {
        let start = text.floor_char_boundary(range.start);
        if done.is_none_or(|done| done < start) {
            masked += &text[done.unwrap_or(0)..start];
            // A number becomes a string, so that JSON stays JSON.
            let before = masked.trim_end();
            let is_bare = before.ends_with("\":") && !before.ends_with("\\\":");
            masked += if is_bare { "\"***\"" } else { MASK };
        }
        done = done.max(Some(text.ceil_char_boundary(range.end)));
    }
    masked + &text[done.unwrap_or(0)..]
}
