//! A call as the journal stores it. While a request waits, its bytes are copied once, into one allocation, and the
//! answer's are shared. Nothing is parsed, formatted or masked until somebody reads them.

use crate::{Cites, Service};
use bytes::Bytes;
use hyper::HeaderMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::time::Duration;

/// A longer method, path or query is cut, and ends in [`ELLIPSIS`].
pub(super) const MAX_TEXT_BYTES: usize = 2048;
const MAX_BODY_BYTES: usize = 64 << 10;
pub(crate) const ELLIPSIS: &str = "…";

/// What a caller showed where the server asked for its API key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[warn(missing_docs)]
pub enum Key {
    /// No `Authorization` header, or a first WebSocket message of another type than `auth`.
    Missing,
    /// Not in the form that the server reads, such as a key without `Bearer`.
    Malformed,
    /// In the right form, but another key.
    Wrong,
    /// The server's key.
    Right,
}

impl Key {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Malformed => "malformed",
            Self::Wrong => "wrong",
            Self::Right => "right",
        }
    }
}

/// What a caller sent.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    pub method: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub headers: Option<&'a HeaderMap>,
    pub body: &'a [u8],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kept {
    #[default]
    Whole,
    Start,
    /// Another journal has cut it, and the text says so.
    Noted,
    Nothing,
}

/// How long a body was, and how much of it is here.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub size: u32,
    pub kept: Kept,
}

impl Extent {
    pub(super) fn new(size: usize, kept: Kept) -> Self {
        Self { size: size.try_into().unwrap_or(u32::MAX), kept }
    }

    fn of(body: &[u8]) -> Self {
        Self::new(body.len(), if body.len() > MAX_BODY_BYTES { Kept::Start } else { Kept::Whole })
    }
}

pub struct Entry {
    pub service: Service,
    /// 0 until there is an answer.
    pub status: u16,
    pub at: Duration,
    pub took: Duration,
    pub cites: SmallVec<[Cites; 4]>,
    pub key: Option<Key>,
    /// Whether a stub gave or changed the answer.
    pub stubbed: bool,
    /// Method, path, query, headers as lines of `name:value`, and body.
    input: Vec<u8>,
    /// Where the first four of them end.
    ends: [u32; 4],
    answer: Bytes,
    pub(crate) input_extent: Extent,
    pub(crate) answer_extent: Extent,
    pub(crate) has_lost_headers: bool,
    /// It came from the journal of another process, which has masked its secrets.
    pub(crate) is_masked: bool,
    /// Noted when the part of the answer that says so is let go.
    pub(super) said_no: bool,
}

impl Entry {
    /// It copies, since a share in the request's bytes would keep the connection's whole read buffer alive.
    pub fn new(service: Service, at: Duration, input: Input) -> Self {
        let Input { method, path, query, headers, body } = input;
        let start_of_body = &body[..body.len().min(MAX_BODY_BYTES)];
        let mut length = start_of_body.len();
        for text in [method, path, query] {
            length += text.len().min(MAX_TEXT_BYTES + ELLIPSIS.len());
        }
        for (name, value) in headers.into_iter().flatten() {
            length += name.as_str().len() + value.len() + 2;
        }
        let (mut bytes, mut ends) = (Vec::with_capacity(length), [0; 4]);
        for (text, end) in [method, path, query].into_iter().zip(&mut ends) {
            push_bounded(&mut bytes, text);
            *end = bytes.len() as u32;
        }
        for (name, value) in headers.into_iter().flatten() {
            bytes.extend_from_slice(name.as_ref());
            bytes.push(b':');
            bytes.extend_from_slice(value.as_bytes());
            bytes.push(b'\n');
        }
        ends[3] = bytes.len() as u32;
        bytes.extend_from_slice(start_of_body);
        Self {
            service,
            status: 0,
            at,
            took: Duration::ZERO,
            cites: SmallVec::new(),
            key: None,
            stubbed: false,
            input: bytes,
            ends,
            answer: Bytes::new(),
            input_extent: Extent::of(body),
            answer_extent: Extent::default(),
            has_lost_headers: false,
            is_masked: false,
            said_no: false,
        }
    }

    /// For a request whose body was not read or is not to be kept, and is at least this long.
    pub fn note_unread_body(&mut self, size: usize) {
        self.input_extent = Extent::new(size, Kept::Nothing);
    }

    /// For an answer whose body is not to be kept.
    pub fn note_unkept_answer(&mut self, size: usize) {
        self.answer_extent = Extent::new(size, Kept::Nothing);
    }

    pub fn set_answer(&mut self, body: &Bytes) {
        self.answer_extent = Extent::of(body);
        self.answer = if body.len() > MAX_BODY_BYTES {
            self.said_no = says_no(body);
            Bytes::copy_from_slice(&body[..MAX_BODY_BYTES])
        } else {
            body.clone()
        };
    }

    fn part(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.input[start as usize..self.ends[index] as usize]
    }

    fn text(&self, index: usize) -> &str {
        str::from_utf8(self.part(index)).expect("it was text, and is cut between letters")
    }

    pub(crate) fn method(&self) -> &str {
        self.text(0)
    }

    pub(crate) fn path(&self) -> &str {
        self.text(1)
    }

    pub(crate) fn query(&self) -> &str {
        self.text(2)
    }

    /// Names are in lower case.
    pub(crate) fn headers(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.part(3).split(|&byte| byte == b'\n').filter_map(|line| {
            let colon = line.iter().position(|&byte| byte == b':')?;
            Some((str::from_utf8(&line[..colon]).ok()?, &line[colon + 1..]))
        })
    }

    pub(crate) fn body(&self) -> &[u8] {
        &self.input[self.ends[3] as usize..]
    }

    pub(crate) fn answer(&self) -> &[u8] {
        &self.answer
    }

    pub(crate) fn is_refused(&self) -> bool {
        self.status >= 400 || self.said_no || says_no(&self.answer)
    }

    /// The bytes of its headers and bodies.
    pub(super) fn weight(&self) -> usize {
        self.input.len() - self.ends[2] as usize + self.answer.len()
    }

    /// Lets go of the headers and bodies.
    pub(super) fn strip(&mut self) {
        self.said_no = self.is_refused();
        self.has_lost_headers |= self.ends[3] > self.ends[2];
        self.ends[3] = self.ends[2];
        // A copy, since a block that shrinks in place would split the gap that the next large call needs.
        self.input = self.input[..self.ends[2] as usize].to_vec();
        self.answer = Bytes::new();
        for extent in [&mut self.input_extent, &mut self.answer_extent] {
            if extent.size > 0 {
                extent.kept = Kept::Nothing;
            }
        }
    }
}

fn push_bounded(bytes: &mut Vec<u8>, text: &str) {
    if text.len() <= MAX_TEXT_BYTES {
        bytes.extend_from_slice(text.as_bytes());
    } else {
        bytes.extend_from_slice(&text.as_bytes()[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
        bytes.extend_from_slice(ELLIPSIS.as_bytes());
    }
}

/// Whether it is a JSON object with `"success": false`, which is how the real services refuse most things.
fn says_no(body: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Verdict {
        success: bool,
    }
    memchr::memmem::find(body, b"\"success\"").is_some()
        && serde_json::from_slice(body).is_ok_and(|Verdict { success }| !success)
}
