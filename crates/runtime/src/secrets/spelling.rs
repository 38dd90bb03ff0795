//! A text with its escapes undone, which remembers where each byte came from.

use std::{borrow::Cow, ops::Range};

/// JSON in a JSON string in a query is as deep as callers nest.
const MAX_DEPTH: usize = 3;

pub(super) struct Spelling<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// For each byte and for the end, its offset in the original. Empty for the original itself.
    origins: Vec<usize>,
}

/// What stands at the start of some bytes.
enum Escape {
    None,
    /// With the escape's length.
    Byte(u8, usize),
    Letter(char, usize),
    /// The text ends within it.
    Unfinished,
}

type Reading = fn(&[u8]) -> Escape;

impl<'a> Spelling<'a> {
    /// The text itself, and what it may be read as.
    pub(super) fn all(text: &'a str) -> Vec<Self> {
        let mut all = vec![Self { bytes: text.as_bytes().into(), origins: Vec::new() }];
        let mut start = 0;
        for _ in 0..MAX_DEPTH {
            let end = all.len();
            for index in start..end {
                let has = |mark| memchr::memchr(mark, &all[index].bytes).is_some();
                let readings: [(bool, Reading); 3] =
                    [(has(b'\\'), json), (has(b'%'), percent), (has(b'+'), form)];
                for (_, escape) in readings.into_iter().filter(|(applies, _)| *applies) {
                    let decoded = all[index].decode(escape);
                    if all.iter().all(|known| known.bytes != decoded.bytes) {
                        all.push(decoded);
                    }
                }
            }
            start = end;
        }
        all
    }

    fn origin(&self, at: usize) -> usize {
        self.origins.get(at).copied().unwrap_or(at)
    }

    pub(super) fn in_original(&self, range: Range<usize>) -> Range<usize> {
        self.origin(range.start)..self.origin(range.end)
    }

    fn decode(&self, escape: fn(&[u8]) -> Escape) -> Self {
        let (mut bytes, mut origins, mut at) = (Vec::new(), Vec::new(), 0);
        while at < self.bytes.len() {
            let origin = self.origin(at);
            at += match escape(&self.bytes[at..]) {
                Escape::Unfinished => break,
                Escape::None => {
                    bytes.push(self.bytes[at]);
                    1
                }
                Escape::Byte(byte, length) => {
                    bytes.push(byte);
                    length
                }
                Escape::Letter(letter, length) => {
                    bytes.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
                    length
                }
            };
            origins.resize(bytes.len(), origin);
        }
        origins.push(self.origin(at));
        Self { bytes: bytes.into(), origins }
    }
}

fn hex(digits: &[u8]) -> Option<u16> {
    digits.iter().try_fold(0, |sum, &digit| Some(sum << 4 | char::from(digit).to_digit(16)? as u16))
}

fn json(bytes: &[u8]) -> Escape {
    let unit = |at: usize| hex(bytes.get(at..at + 6)?.strip_prefix(b"\\u")?);
    let is_unfinished = |rest: &[u8]| match rest {
        [] | [b'\\'] => true,
        [b'\\', b'u', digits @ ..] => digits.len() < 4 && hex(digits).is_some(),
        _ => false,
    };
    match bytes {
        [b'\\', ..] if is_unfinished(bytes) => Escape::Unfinished,
        [b'\\', b'u', ..] => {
            let Some(first) = unit(0) else { return Escape::None };
            match char::decode_utf16([first].into_iter().chain(unit(6))).next() {
                Some(Ok(letter)) => Escape::Letter(letter, 6 * letter.len_utf16()),
                _ if is_unfinished(&bytes[6..]) => Escape::Unfinished,
                _ => Escape::None,
            }
        }
        [b'\\', byte @ (b'"' | b'\'' | b'\\' | b'/'), ..] => Escape::Byte(*byte, 2),
        [b'\\', b'n', ..] => Escape::Byte(b'\n', 2),
        [b'\\', b'r', ..] => Escape::Byte(b'\r', 2),
        [b'\\', b't', ..] => Escape::Byte(b'\t', 2),
        [b'\\', b'b', ..] => Escape::Byte(8, 2),
        [b'\\', b'f', ..] => Escape::Byte(12, 2),
        _ => Escape::None,
    }
}

fn percent(bytes: &[u8]) -> Escape {
    let [b'%', rest @ ..] = bytes else { return Escape::None };
    match hex(&rest[..rest.len().min(2)]) {
        Some(_) if rest.len() < 2 => Escape::Unfinished,
        Some(byte) => Escape::Byte(byte as u8, 3),
        None => Escape::None,
    }
}

fn form(bytes: &[u8]) -> Escape {
    if bytes[0] == b'+' { Escape::Byte(b' ', 1) } else { percent(bytes) }
}
