//! A call as its readers get it: text, with secrets masked.

#![warn(missing_docs)]

use super::entry::{Entry, Extent, Input, Kept, Key};
use crate::{Cites, Service, secrets::Masker};
use bytes::Bytes;
use hyper::{HeaderMap, header::HeaderName};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, time::Duration};

/// The method of a message that a caller sent over a WebSocket.
pub const WS: &str = "WS";
/// The method of a message that the server sent over a WebSocket unasked.
pub const WS_OUT: &str = "WS-OUT";

/// One answered call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    /// Counts from 1, in the order in which calls ended.
    pub seq: u64,
    /// Who answered it.
    pub service: Service,
    /// An HTTP method, or the kind of another input, such as `CONSOLE` or `WS`.
    pub method: String,
    /// With secrets masked. Of a WebSocket message, its type.
    pub path: String,
    /// Without the `?`, and with secrets masked.
    pub query: String,
    /// 0 when no answer was sent.
    pub status: u16,
    /// When it arrived, on the fake's clock.
    pub at_ms: u64,
    /// How long the answer took, on the fake's clock.
    pub took_ms: u64,
    /// The ledger's ids of the behaviours that shaped the answer.
    pub behaviours: Vec<String>,
    /// What the caller sent.
    #[serde(default)]
    pub request: CallRequest,
    /// What it got.
    #[serde(default)]
    pub response: CallResponse,
    /// The status is 400 or more, or the answer says `"success": false`.
    #[serde(default)]
    pub refused: bool,
    /// A stub gave or changed the answer.
    #[serde(default)]
    pub stubbed: bool,
    /// `None` where no API key was asked for.
    #[serde(default)]
    pub key: Option<Key>,
}

/// What a caller sent, with secrets masked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CallRequest {
    /// By their names in lower case. Repeats are joined with commas.
    pub headers: BTreeMap<String, String>,
    /// If it is cut, it ends in a note in square brackets.
    pub body: String,
    /// The body's length in bytes, as it was sent.
    pub size: usize,
    /// Whether `body` lacks something, because it was large, binary or old.
    pub cut: bool,
}

/// What a caller got, with secrets masked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CallResponse {
    /// If it is cut, it ends in a note in square brackets.
    pub body: String,
    /// The body's length in bytes, as it was sent.
    pub size: usize,
    /// Whether `body` lacks something, because it was large, binary or old.
    pub cut: bool,
}

impl Call {
    pub(crate) fn of(entry: &Entry, seq: u64, masker: &Masker) -> Self {
        let mut behaviours = Vec::<String>::new();
        for id in entry.cites.iter().flat_map(|cites| cites.ids()) {
            if !behaviours.iter().any(|known| known == id) {
                behaviours.push((*id).to_owned());
            }
        }
        let mut headers = BTreeMap::<String, String>::new();
        for (name, value) in entry.headers() {
            let value = masker.header(name, value);
            let joined = headers.entry(masker.name(name));
            joined.and_modify(|all| *all += &format!(", {value}")).or_insert(value);
        }
        let is_login = entry.method() == WS && (entry.key.is_some() || entry.path() == "auth");
        let mask = if is_login { Masker::login } else { Masker::body };
        let CallResponse { body, size, cut } =
            show(entry.body(), entry.input_extent, |text, cut| mask(masker, text, cut));
        Self {
            seq,
            service: entry.service,
            method: masker.line(entry.method()),
            path: masker.line(entry.path()),
            query: masker.query(entry.query()),
            status: entry.status,
            at_ms: entry.at.as_millis() as u64,
            took_ms: entry.took.as_millis() as u64,
            behaviours,
            request: CallRequest { headers, body, size, cut },
            response: show(entry.answer(), entry.answer_extent, |text, cut| masker.body(text, cut)),
            refused: entry.is_refused(),
            stubbed: entry.stubbed,
            key: entry.key,
        }
    }

    /// For the journal of another process, whose clock shows `at` for the call's arrival.
    #[doc(hidden)]
    pub fn into_entry(self, at: Duration, cites: impl IntoIterator<Item = Cites>) -> Entry {
        let Self { method, path, query, request, response, .. } = &self;
        let headers: HeaderMap = (request.headers.iter())
            .filter_map(|(name, value)| {
                Some((name.parse::<HeaderName>().ok()?, value.as_bytes().try_into().ok()?))
            })
            .collect();
        let (headers, body) = (Some(&headers), request.body.as_bytes());
        let mut entry = Entry::new(self.service, at, Input { method, path, query, headers, body });
        entry.set_answer(&Bytes::copy_from_slice(response.body.as_bytes()));
        for (extent, size, cut) in [
            (&mut entry.input_extent, request.size, request.cut),
            (&mut entry.answer_extent, response.size, response.cut),
        ] {
            let says_so = cut && extent.kept == Kept::Whole;
            *extent = Extent::new(size, if says_so { Kept::Noted } else { extent.kept });
        }
        entry.took = Duration::from_millis(self.took_ms);
        entry.is_masked = true;
        entry.cites = cites.into_iter().collect();
        (entry.status, entry.said_no) = (self.status, self.refused);
        (entry.key, entry.stubbed) = (self.key, self.stubbed);
        entry
    }
}

fn show(bytes: &[u8], extent: Extent, mask: impl Fn(&str, bool) -> String) -> CallResponse {
    let Extent { size, kept } = extent;
    let text = match str::from_utf8(bytes) {
        Err(error) if kept == Kept::Start && error.error_len().is_none() => {
            str::from_utf8(&bytes[..error.valid_up_to()]).ok()
        }
        text => text.ok(),
    };
    let (body, cut) = match (text.filter(|text| !text.contains('\0')), kept) {
        (None, _) => (format!("[cut: binary, {size} bytes]"), true),
        (_, Kept::Nothing) if size == 0 => ("[cut: a stream, not kept]".into(), true),
        (_, Kept::Nothing) => (format!("[cut: {size} bytes, not kept]"), true),
        (Some(text), Kept::Start) => (format!("{} [cut: {size} bytes]", mask(text, true)), true),
        (Some(text), Kept::Whole | Kept::Noted) => (mask(text, false), kept == Kept::Noted),
    };
    CallResponse { body, size: size as usize, cut }
}

/// One line. A caller's control characters are escaped, so it is safe on a terminal.
impl std::fmt::Display for Call {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { seq, service, method, path, query, status, .. } = self;
        let mark = if query.is_empty() { "" } else { "?" };
        let target = crate::one_line(&format!("{method} {path}{mark}{query}"));
        write!(formatter, "{seq:>5} {service:<6} {status:>3} {target}")?;
        if self.refused && self.status < 400 {
            write!(formatter, " [refused]")?;
        }
        if let Some(key) = self.key.filter(|&key| key != Key::Right) {
            write!(formatter, " [{} key]", key.name())?;
        }
        if self.stubbed {
            write!(formatter, " [stubbed]")?;
        }
        Ok(())
    }
}
