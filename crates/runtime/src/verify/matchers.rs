//! What a call's contents must be, and how those of one call differ from that.

use crate::{
    Error,
    journal::{Entry, Kept, Key, values_of},
    secrets::MASK,
};
use hyper::header::{HeaderName, HeaderValue};
use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How a call ended. One that got no answer is neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It was answered, and not refused.
    Succeeded,
    /// The status is 400 or more, or the answer says `"success": false`.
    Refused,
}

impl Outcome {
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        let outcome = if entry.is_refused() { Self::Refused } else { Self::Succeeded };
        (entry.status != 0).then_some(outcome)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Succeeded => "succeeded",
            Self::Refused => "refused",
        }
    }
}

/// What a call must hold. They see the true values of secrets.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Matchers {
    /// Parameters that the query must have, decoded. Their names ignore case.
    pub query: Vec<(String, String)>,
    /// Headers that the request must have. Their names ignore case.
    pub headers: Vec<(String, String)>,
    /// The request's body, in which an object may have more fields than here.
    pub body_json: Option<Value>,
    /// How it must have ended.
    pub outcome: Option<Outcome>,
    /// What it must have shown for the API key.
    pub key: Option<Key>,
}

/// One way in which a call is not as wanted. It holds true values, which must be masked before they are shown.
pub(super) enum Difference<'a> {
    Query {
        name: &'a str,
        wanted: &'a str,
    },
    Header {
        name: &'a str,
        wanted: &'a str,
    },
    Body {
        place: Vec<String>,
        wanted: &'a Value,
        is_missing: bool,
    },
    NoJson,
    Outcome(Outcome),
    Key(Key),
    /// The journal lacks this part of the call, which may or may not have matched.
    Unknown(&'static str),
}

impl Matchers {
    pub(super) fn check(&self, status: Option<u16>) -> Result<(), Error> {
        let is_bad_name = |(name, _): &(String, String)| name.parse::<HeaderName>().is_err();
        let is_bad_value = |(_, value): &(String, String)| {
            HeaderValue::from_bytes(value.as_bytes()).is_err() || value.trim_ascii() != value
        };
        let cause = match (self.outcome, status) {
            (Some(Outcome::Succeeded), Some(400..)) => "a status of 400 or more is never a success",
            (Some(_), Some(0)) => "a call with status 0 neither succeeded nor was refused",
            _ if self.query.iter().any(|(name, _)| name.is_empty()) => {
                "a parameter of the query needs a name"
            }
            _ if self.headers.iter().any(is_bad_name) => {
                "a header's name must be one word, without a colon, such as x-request-id"
            }
            _ if self.headers.iter().any(is_bad_value) => {
                "a header's value cannot hold a control character, or start or end with a blank"
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(cause.into()))
    }

    /// How far a call is from matching. A part that it lacks counts for more than one with another value.
    pub(super) fn distance(&self, entry: &Entry) -> usize {
        let has_header =
            |name: &str| entry.headers().any(|(sent, _)| sent.eq_ignore_ascii_case(name));
        let distance = |difference: &Difference| match difference {
            Difference::Query { name, .. } if values_of(entry.query(), name).next().is_none() => 2,
            Difference::Header { name, .. } if !has_header(name) => 2,
            Difference::Body { wanted, is_missing: true, .. } => 2 * values_in(wanted),
            Difference::NoJson => 2 * self.body_json.as_ref().map_or(1, values_in) + 1,
            _ => 1,
        };
        self.differences(entry).iter().map(distance).sum()
    }

    pub(super) fn differences(&self, entry: &Entry) -> Vec<Difference<'_>> {
        let mut found = Vec::new();
        let is_masked =
            |sent: &[u8]| entry.is_masked && memmem::find(sent, MASK.as_bytes()).is_some();
        for (name, wanted) in &self.query {
            if !values_of(entry.query(), name).any(|value| value == *wanted) {
                let is_cut = entry.query().ends_with('…')
                    || values_of(entry.query(), name).any(|value| is_masked(value.as_bytes()));
                let differs = Difference::Query { name, wanted };
                found.push(if is_cut { Difference::Unknown("query") } else { differs });
            }
        }
        for (name, wanted) in &self.headers {
            let sent = || entry.headers().filter(|(sent, _)| sent.eq_ignore_ascii_case(name));
            if !sent().any(|(_, value)| value == wanted.as_bytes()) {
                let is_lost = entry.has_lost_headers || sent().any(|(_, value)| is_masked(value));
                let differs = Difference::Header { name, wanted };
                found.push(if is_lost { Difference::Unknown("headers") } else { differs });
            }
        }
        if let Some(wanted) = &self.body_json {
            match parse(entry.body()) {
                _ if entry.input_extent.kept != Kept::Whole => {
                    found.push(Difference::Unknown("body"))
                }
                Some(body) => compare(wanted, Some(&body), &is_masked, &mut Vec::new(), &mut found),
                None => found.push(Difference::NoJson),
            }
        }
        let outcome = self.outcome.filter(|&wanted| Outcome::of(entry) != Some(wanted));
        found.extend(outcome.map(Difference::Outcome));
        found.extend(self.key.filter(|&wanted| entry.key != Some(wanted)).map(Difference::Key));
        found
    }
}

fn values_in(value: &Value) -> usize {
    match value {
        Value::Object(fields) => fields.values().map(values_in).sum::<usize>().max(1),
        Value::Array(items) => items.iter().map(values_in).sum::<usize>().max(1),
        _ => 1,
    }
}

pub(super) fn parse(body: &[u8]) -> Option<Value> {
    serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)).ok()
}

fn compare<'a>(
    wanted: &'a Value,
    sent: Option<&Value>,
    is_masked: &impl Fn(&[u8]) -> bool,
    place: &mut Vec<String>,
    found: &mut Vec<Difference<'a>>,
) {
    let mut descend = |step: String, wanted, sent| {
        place.push(step);
        compare(wanted, sent, is_masked, place, found);
        place.pop();
    };
    match (wanted, sent) {
        (Value::Object(fields), Some(Value::Object(sent))) => {
            for (name, field) in fields {
                descend(name.clone(), field, sent.get(name));
            }
        }
        (Value::Array(items), Some(Value::Array(sent))) if items.len() == sent.len() => {
            for (index, item) in items.iter().enumerate() {
                descend(index.to_string(), item, sent.get(index));
            }
        }
        // 900 is 900.0, but two ids of 64 bits may be the same float.
        (Value::Number(a), Some(Value::Number(b)))
            if (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64() => {}
        _ if Some(wanted) == sent => {}
        (_, Some(Value::String(sent))) if is_masked(sent.as_bytes()) => {
            found.push(Difference::Unknown("body"));
        }
        _ => found.push(Difference::Body {
            place: place.clone(),
            wanted,
            is_missing: sent.is_none(),
        }),
    }
}
