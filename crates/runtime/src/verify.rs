//! Expectations about the journal, for users' tests.

#![warn(missing_docs)]

use crate::{Call, CallFilter, Error, Journal};
use std::{fmt::Write, time::Duration};

const NEAREST_SHOWN: usize = 5;
/// Comparing two paths takes the product of their lengths.
const MAX_BYTES_COMPARED: usize = 48;

/// How many calls of some kind there must be. It asks for at least one unless told otherwise.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Expected {
    /// Which calls count.
    pub filter: CallFilter,
    /// The fewest that will do.
    pub at_least: usize,
    /// The most that will do.
    pub at_most: Option<usize>,
    /// How long to wait for the calls, in real time.
    pub within: Duration,
}

impl From<CallFilter> for Expected {
    fn from(filter: CallFilter) -> Self {
        Self { filter, at_least: 1, at_most: None, within: Duration::ZERO }
    }
}

impl Expected {
    /// A call to the game server. `path` may end in `*`.
    pub fn call(method: &str, path: &str) -> Self {
        let service = Some(crate::Service::Server);
        CallFilter {
            service,
            method: Some(method.into()),
            path: Some(path.into()),
            ..CallFilter::default()
        }
        .into()
    }

    /// A call to this service instead.
    pub fn to(mut self, service: crate::Service) -> Self {
        self.filter.service = Some(service);
        self
    }

    /// Only calls that got this status.
    pub fn answered(mut self, status: u16) -> Self {
        self.filter.status = Some(status);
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

    /// From 0 to 4: how much of the filter a call satisfies.
    fn likeness(&self, call: &Call) -> f64 {
        let CallFilter { service, method, path, status, .. } = &self.filter;
        let agreements = [
            service.is_none_or(|service| service == call.service),
            method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&call.method)),
            status.is_none_or(|status| status == call.status),
        ];
        let start = |path: &str| path[..path.floor_char_boundary(MAX_BYTES_COMPARED)].to_owned();
        let path = path
            .as_ref()
            .map_or(1.0, |path| strsim::normalized_levenshtein(&start(path), &start(&call.path)));
        2.5 * path + 0.5 * agreements.iter().filter(|&&agrees| agrees).count() as f64
    }
}

impl std::fmt::Display for Expected {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.at_least, self.at_most) {
            (least, Some(most)) if least == most => write!(formatter, "exactly {least}"),
            (0, Some(most)) => write!(formatter, "at most {most}"),
            (least, Some(most)) => write!(formatter, "{least} to {most}"),
            (least, None) => write!(formatter, "at least {least}"),
        }?;
        let CallFilter { service, method, path, status, .. } = &self.filter;
        let service = service.map_or("any service", crate::Service::name);
        write!(
            formatter,
            " of {} {} to {service}",
            method.as_deref().unwrap_or("*"),
            path.as_deref().unwrap_or("*")
        )?;
        status.map_or(Ok(()), |status| write!(formatter, ", answered {status}"))
    }
}

impl Journal {
    /// The matching calls, once there are `count` of them or the wait is over.
    pub async fn wait_for(&self, filter: &CallFilter, count: usize, wait: Duration) -> Vec<Call> {
        let enough = async {
            let (mut seen, mut unseen) = (0, filter.clone());
            loop {
                let grown = self.grown.notified();
                seen += self.count(&unseen);
                if seen >= count {
                    return;
                }
                unseen.after = unseen.after.max(self.last_seq());
                grown.await;
            }
        };
        if !wait.is_zero() {
            tokio::time::timeout(wait, enough).await.ok();
        }
        self.calls(filter)
    }

    /// The matching calls, or a refusal that shows the nearest ones.
    pub async fn verify(&self, expected: &Expected) -> Result<Vec<Call>, Error> {
        if expected.at_most.is_some_and(|most| most < expected.at_least) {
            return Err(Error::Usage("the most calls expected is below the least".into()));
        }
        let calls = self.wait_for(&expected.filter, expected.at_least, expected.within).await;
        // What was dropped may have matched, so an upper bound cannot be confirmed.
        let complete = self.holds_all_after(expected.filter.after);
        if calls.len() >= expected.at_least
            && expected.at_most.is_none_or(|most| complete && calls.len() <= most)
        {
            return Ok(calls);
        }
        let mut message = format!("expected {expected}, but the journal has {}", calls.len());
        let all = self.calls(&CallFilter { after: expected.filter.after, ..CallFilter::default() });
        let mut nearest: Vec<_> =
            all.iter().rev().map(|call| (expected.likeness(call), call)).collect();
        nearest.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        message +=
            if nearest.is_empty() { "\nno call was made at all" } else { "\nthe nearest calls:" };
        for (_, call) in nearest.iter().take(NEAREST_SHOWN) {
            write!(message, "\n  {call}").ok();
        }
        if !complete {
            write!(
                message,
                "\nthe journal is full and dropped {} older calls, which are not counted",
                self.dropped()
            )
            .ok();
        }
        Err(Error::Unmet { found: calls.len(), report: message })
    }
}
