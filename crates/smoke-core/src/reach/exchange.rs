//! One request and what came of it, as bytes and not as any service's types.

use serde::{Deserialize, Serialize};

use crate::text::{Text, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Service {
    Server,
    Steam,
    Client,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub service: Service,
    pub method: String,
    /// Without a proxy's path prefix.
    pub path: String,
    /// Since the start of the run.
    pub started_ms: u64,
    pub elapsed_ms: u64,
    #[serde(with = "Outcome")]
    pub outcome: Result<Answer, Failure>,
}

/// One of the further questions of `smoke diff`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    /// The key was left out on purpose.
    pub keyless: bool,
    #[serde(flatten)]
    pub exchange: Exchange,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Result::<Answer, Failure>")]
enum Outcome {
    #[serde(rename = "answer")]
    Ok(Answer),
    #[serde(rename = "failure")]
    Err(Failure),
}

impl Exchange {
    /// As in `GET /status`.
    pub fn request(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.outcome.as_ref().ok()
    }

    pub fn is_unanswered(&self) -> bool {
        use FailureKind::{Closed, Refused, TimedOut};
        self.outcome.as_ref().is_err_and(|it| matches!(it.kind, Closed | Refused | TimedOut))
    }

    /// As [`Self::json`], for a body of any shape.
    pub fn tree(&self) -> Result<serde_json::Value, String> {
        match self.answer().and_then(|answer| too_many_nodes(&answer.body)) {
            Some(why) => Err(format!("{}: {why}", self.request())),
            None => self.json(),
        }
    }

    /// The body of a 200, or why it is not a `T`.
    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T, String> {
        let read = match &self.outcome {
            Err(failure) => Err(failure.to_string()),
            Ok(answer) if answer.status != 200 => Err(format!("answered {}", answer.status)),
            // The parser's own message can quote the body, at any length.
            Ok(answer) => serde_json::from_str(&answer.body)
                .map_err(|error| format!("not the expected JSON, at column {}", error.column())),
        };
        read.map_err(|why| format!("{}: {why}", self.request()))
    }
}

/// Why `json` must not become a tree, in which each object or list takes about 400 bytes. An answer
/// of a known shape has a third as many at its size limit.
pub fn too_many_nodes(json: &str) -> Option<String> {
    const MAX_NODES: usize = 40_000;
    let nodes = json.matches('{').count() + json.matches('[').count();
    (nodes > MAX_NODES).then(|| format!("more than {MAX_NODES} objects and lists"))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub status: u16,
    /// Names in lower case, in the order in which they came.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Answer {
    /// JunimoServer's own 401, and not a proxy's.
    pub fn is_key_refusal(&self) -> bool {
        self.status == 401 && self.body.contains("Provide a valid Authorization header")
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    Refused,
    Unresolved,
    Denied,
    Tls,
    /// Accepted, then dropped before a whole answer.
    Closed,
    TimedOut,
    TooLarge,
    /// It came whole, but the run had no time or room left to mask it.
    LeftOut,
    Malformed,
    NotFound,
    NoProgram,
    Interrupted,
    /// Asking would have left a trace on the server.
    NotAsked,
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Failure {
    pub kind: FailureKind,
    pub detail: String,
}

impl Failure {
    pub fn new(kind: FailureKind, detail: impl ToString) -> Self {
        Self { kind, detail: detail.to_string() }
    }

    pub fn other(detail: impl ToString) -> Self {
        Self::new(FailureKind::Other, detail)
    }

    pub fn too_large(limit: usize) -> Self {
        let detail = format!("the answer was cut off at the limit of {} KiB", limit >> 10);
        Self::new(FailureKind::TooLarge, detail)
    }
}

impl From<&Failure> for Text {
    fn from(failure: &Failure) -> Self {
        quote(failure)
    }
}

impl From<Failure> for Text {
    fn from(failure: Failure) -> Self {
        quote(failure)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let kind = match error.kind() {
            ConnectionRefused | HostUnreachable | NetworkUnreachable => FailureKind::Refused,
            ConnectionReset | BrokenPipe | UnexpectedEof => FailureKind::Closed,
            PermissionDenied => FailureKind::Denied,
            NotFound => FailureKind::NotFound,
            _ => FailureKind::Other,
        };
        Self::new(kind, error)
    }
}

impl From<hyper::Error> for Failure {
    fn from(error: hyper::Error) -> Self {
        let kind = if error.is_parse() { FailureKind::Malformed } else { FailureKind::Closed };
        Self::new(kind, error)
    }
}
