//! One stub, as users give it.

#![warn(missing_docs)]

use crate::{Error, Service, journal::path_matches};
use hyper::header::{HeaderName, HeaderValue};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::{collections::BTreeMap, fmt};

const MAX_BYTES: usize = 1 << 20;
const MAX_PATH_BYTES: usize = 2048;
const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const FRAMING: [&str; 3] = ["content-length", "transfer-encoding", "connection"];

/// Replaces or patches the answers to some requests.
///
/// With [`merge`](Self::merge), the service handles the request, and its answer is patched. Without, the service
/// never sees the request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stub {
    /// By default the first of server, sidecar and client that has the route, or else the server.
    pub service: Option<Service>,
    /// Any method by default.
    pub method: Option<String>,
    /// The whole path, or its start followed by `*`.
    pub path: String,
    /// By default 200, or the service's own under a patch.
    pub status: Option<u16>,
    /// Each takes the place of the answer's header of that name.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// The whole body.
    #[serde(default, deserialize_with = "text_or_json")]
    pub body: Option<String>,
    /// A JSON merge patch (RFC 7386) for the service's own body.
    pub merge: Option<Value>,
    /// The stub is gone after this many answers.
    pub times: Option<u64>,
}

fn text_or_json<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::deserialize(from)?.map(|body| match body {
        Value::String(text) => text,
        json => json.to_string(),
    }))
}

impl Stub {
    /// For one method and path. The path may end in `*`.
    pub fn call(method: impl Into<String>, path: impl Into<String>) -> Self {
        Self { method: Some(method.into()), ..Self::path(path) }
    }

    /// For a path under any method.
    pub fn path(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// For this service's answers.
    #[must_use]
    pub fn service(self, service: Service) -> Self {
        Self { service: Some(service), ..self }
    }

    /// From 200 to 599.
    #[must_use]
    pub fn status(self, status: u16) -> Self {
        Self { status: Some(status), ..self }
    }

    /// Adds a header to the answer, or replaces it.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }

    /// Answers with this text. It is sent as JSON if it starts with `{` or `[`, well formed or not.
    #[must_use]
    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// Changes these fields of the service's own answer. A `null` removes its field.
    #[must_use]
    pub fn merge(self, patch: Value) -> Self {
        Self { merge: Some(patch), ..self }
    }

    /// Only this many answers.
    #[must_use]
    pub fn times(self, times: u64) -> Self {
        Self { times: Some(times), ..self }
    }

    /// [`Self::merge`] for a patch that is still text.
    ///
    /// # Errors
    /// [`Error::InvalidStub`] if it is no JSON object.
    pub fn merge_text(self, patch: &str) -> Result<Self, Error> {
        let patch = serde_json::from_str(patch.trim_start_matches('\u{feff}'));
        let patch =
            patch.map_err(|it| Error::InvalidStub(format!("merge is no JSON object: {it}")));
        Ok(self.merge(Value::Object(patch?)))
    }

    /// [`Self::header`] for one that is written as `NAME=VALUE` or `NAME: VALUE`.
    ///
    /// # Errors
    /// [`Error::InvalidStub`] if it is neither.
    pub fn header_text(self, header: &str) -> Result<Self, Error> {
        let (name, value) = header.split_once(['=', ':']).ok_or_else(|| {
            Error::InvalidStub(format!("expected a header as NAME=VALUE, not {header:?}"))
        })?;
        Ok(self.header(name.trim(), value.trim()))
    }

    pub(crate) fn matches(&self, method: &str, path: &str) -> bool {
        self.method.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(method))
            && path_matches(&self.path, path)
    }

    pub(super) fn size(&self) -> usize {
        let headers = self.headers.iter().map(|(name, value)| name.len() + value.len());
        headers.sum::<usize>()
            + self.body.as_ref().map_or(0, String::len)
            + self.merge.as_ref().map_or(0, |patch| patch.to_string().len())
    }

    /// An error gives the cause alone.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.check_request()?;
        self.check_headers()?;
        let has_content = self.body.as_ref().is_some_and(|body| !body.is_empty());
        Err(match self {
            Self { body: Some(_), merge: Some(_), .. } => "it takes a body or a merge, not both",
            Self { body: None, merge: None, status: None, .. } => {
                "it needs a status, a body or a merge"
            }
            Self { merge: Some(patch), .. } if !patch.is_object() => {
                "merge is a JSON object; a body replaces the whole answer"
            }
            Self { status: Some(..200 | 600..), .. } => "status is from 200 to 599",
            Self { status: Some(204 | 304), merge, .. } if has_content || merge.is_some() => {
                "an answer with status 204 or 304 has no body"
            }
            Self { times: Some(0), .. } => "times is at least 1",
            _ if self.size() > MAX_BYTES => "its body, merge and headers take at most 1 MiB",
            _ => return Ok(()),
        }
        .into())
    }

    fn check_request(&self) -> Result<(), String> {
        let Self { method, path, .. } = self;
        let is_known = |method| METHODS.iter().any(|known| known.eq_ignore_ascii_case(method));
        if let Some(method) = method.as_deref().filter(|method| !is_known(method)) {
            return Err(format!("method is one of {}, not {method:?}", METHODS.join(", ")));
        }
        let rule = if path.len() > MAX_PATH_BYTES {
            return Err(format!("path takes at most {MAX_PATH_BYTES} bytes"));
        } else if !path.starts_with('/') {
            "starts with /"
        } else if path.contains(['?', '#']) {
            "takes no query, and matches whatever query a request has"
        } else if path.strip_suffix('*').unwrap_or(path).contains('*') {
            "takes * only at its end"
        } else if !path.bytes().all(|byte| byte.is_ascii_graphic()) {
            "is percent-encoded, as on the wire"
        } else {
            return Ok(());
        };
        Err(format!("path {rule}; it is {path:?}"))
    }

    fn check_headers(&self) -> Result<(), String> {
        const MAX_HEADERS: usize = 50;
        if self.headers.len() > MAX_HEADERS {
            return Err(format!("it takes at most {MAX_HEADERS} headers"));
        }
        for (name, value) in &self.headers {
            match (HeaderName::try_from(name), HeaderValue::try_from(value)) {
                (Ok(name), _) if FRAMING.contains(&name.as_str()) => {
                    return Err(format!("the web server sets the header {name}"));
                }
                (Ok(_), Ok(_)) => {}
                _ => return Err(format!("the header {name:?} has a character that HTTP forbids")),
            }
        }
        Ok(())
    }
}

/// Such as `GET /stats: merge {"tps":12}`. A long body is cut.
impl fmt::Display for Stub {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 80;
        let short = |text: String| match text.char_indices().nth(SHOWN) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        };
        let parts = [
            self.status.map(|status| format!("status {status}")),
            self.body.as_ref().map(|body| format!("body {}", short(body.replace('\n', "\\n")))),
            self.merge.as_ref().map(|patch| format!("merge {}", short(patch.to_string()))),
        ];
        let answer = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let line = format!("{} {}: {answer}", self.method.as_deref().unwrap_or("*"), self.path);
        formatter.write_str(&crate::printable(&line))
    }
}
