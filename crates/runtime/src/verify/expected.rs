//! What a test expects of the journal.

use super::matchers::{Matchers, Outcome};
use crate::{CallFilter, Error, Service, journal::Key};
use std::time::Duration;

/// How many calls of some kind there must be. It asks for at least one unless told otherwise.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Expected {
    /// Which calls count.
    pub filter: CallFilter,
    /// What they must hold.
    pub matchers: Matchers,
    /// The fewest that will do.
    pub at_least: usize,
    /// The most that will do.
    pub at_most: Option<usize>,
    /// How long to wait for the calls, in real time.
    pub within: Duration,
}

impl From<CallFilter> for Expected {
    fn from(filter: CallFilter) -> Self {
        Self {
            filter,
            matchers: Matchers::default(),
            at_least: 1,
            at_most: None,
            within: Duration::ZERO,
        }
    }
}

impl Expected {
    /// A call to the game server. `path` may end in `*`, or in a query such as `?value=900`.
    pub fn call(method: &str, path: &str) -> Self {
        let service = Some(Service::Server);
        CallFilter {
            service,
            method: Some(method.into()),
            path: Some(path.into()),
            ..CallFilter::default()
        }
        .into()
    }

    /// A call to this service instead.
    pub fn to(mut self, service: Service) -> Self {
        self.filter.service = Some(service);
        self
    }

    /// Only calls that got this status.
    pub fn answered(mut self, status: u16) -> Self {
        self.filter.status = Some(status);
        self
    }

    /// Only calls whose query has this parameter. `value` is not percent-encoded.
    pub fn query(mut self, name: &str, value: impl ToString) -> Self {
        self.matchers.query.push((name.into(), value.to_string()));
        self
    }

    /// Only calls that sent this header.
    pub fn header(mut self, name: &str, value: impl ToString) -> Self {
        self.matchers.headers.push((name.into(), value.to_string()));
        self
    }

    /// Only calls whose body is JSON that holds these fields, and perhaps more.
    pub fn body_json(mut self, fields: serde_json::Value) -> Self {
        self.matchers.body_json = Some(fields);
        self
    }

    /// Only calls that were answered, and not refused.
    pub fn succeeded(mut self) -> Self {
        self.matchers.outcome = Some(Outcome::Succeeded);
        self
    }

    /// Only calls that got a status of 400 or more, or `"success": false`.
    pub fn refused(mut self) -> Self {
        self.matchers.outcome = Some(Outcome::Refused);
        self
    }

    /// Only calls whose API key was missing, malformed, wrong or right.
    pub fn key(mut self, key: Key) -> Self {
        self.matchers.key = Some(key);
        self
    }

    /// Exactly this many.
    pub fn times(self, count: usize) -> Self {
        Self { at_least: count, at_most: Some(count), ..self }
    }

    /// This many or more.
    pub fn at_least(self, count: usize) -> Self {
        Self { at_least: count, ..self }
    }

    /// Waits up to this long for them, in real time.
    pub fn within(self, wait: Duration) -> Self {
        Self { within: wait, ..self }
    }

    /// Its matchers, with the parameters that follow its path among them.
    pub(super) fn all_matchers(&self) -> Matchers {
        let mut matchers = self.matchers.clone();
        matchers
            .query
            .extend(form_urlencoded::parse(self.filter.target().1.as_bytes()).into_owned());
        matchers
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.at_most.is_some_and(|most| most < self.at_least) {
            return Err(Error::Usage("the most calls expected is below the least".into()));
        }
        self.filter.check()?;
        self.matchers.check(self.filter.status)
    }
}
