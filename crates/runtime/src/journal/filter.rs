//! Selects calls by their first line.

use super::entry::Entry;
use crate::{Error, Service};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

const HTTP_METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/// Selects calls. What is left out matches everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[warn(missing_docs)]
pub struct CallFilter {
    /// Who answered.
    pub service: Option<Service>,
    /// In any letter case.
    pub method: Option<String>,
    /// The whole path, or its start followed by `*`. After a `?` come parameters that the query must have.
    pub path: Option<String>,
    /// The status of the answer.
    pub status: Option<u16>,
    /// Only calls with a higher `seq`.
    pub after: u64,
}

/// `pattern` is a whole path, or its start followed by `*`.
pub(crate) fn path_matches(pattern: &str, path: &str) -> bool {
    pattern.strip_suffix('*').map_or(path == pattern, |start| path.starts_with(start))
}

/// The decoded values of a parameter. Its name ignores case, as it does in .NET.
pub(crate) fn values_of<'a>(query: &'a str, name: &str) -> impl Iterator<Item = Cow<'a, str>> {
    let pairs = form_urlencoded::parse(query.as_bytes());
    pairs.filter(move |(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

impl CallFilter {
    /// The pattern of the path, and the query that followed it.
    pub(crate) fn target(&self) -> (&str, &str) {
        let target = self.path.as_deref().unwrap_or("*");
        target.split_once('?').filter(|_| target.starts_with('/')).unwrap_or((target, ""))
    }

    pub(super) fn admits(&self, entry: &Entry) -> bool {
        let (path, query) = self.target();
        self.service.is_none_or(|service| service == entry.service)
            && self.status.is_none_or(|status| status == entry.status)
            && self.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(entry.method()))
            && path_matches(path, entry.path())
            && form_urlencoded::parse(query.as_bytes())
                .all(|(name, wanted)| values_of(entry.query(), &name).any(|value| value == wanted))
    }

    /// Refuses a filter that no call could match, since it would confirm any upper bound.
    pub fn check(&self) -> Result<(), Error> {
        let (path, query) = self.target();
        let method = self.method.as_deref();
        let is_http =
            HTTP_METHODS.iter().any(|http| method.is_some_and(|it| it.eq_ignore_ascii_case(http)));
        let cause = if method.is_some_and(|it| it.is_empty() || it.contains([' ', '/', '*', ','])) {
            "the method must be one word, such as POST or WS; leave it out to match any"
        } else if path.starts_with("http://") || path.starts_with("https://") {
            "the path must be without scheme and host, such as /status"
        } else if is_http && !path.starts_with(['/', '*']) {
            "the path of an HTTP call starts with /"
        } else if path.trim_end_matches('*').contains('*') || path.ends_with("**") {
            "a * may stand only at the end of the path"
        } else if query.ends_with('*') {
            "a query takes no *; leave out the parameters that do not matter, or write %2A"
        } else if self.status.is_some_and(|status| !matches!(status, 0 | 100..=999)) {
            "a status has three digits, or is 0 for a call that got no answer"
        } else {
            return Ok(());
        };
        Err(Error::Usage(cause.into()))
    }
}
