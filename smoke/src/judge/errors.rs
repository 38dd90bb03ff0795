//! The errors in a log, each with its stack trace, and grouped when they repeat.

use std::collections::BTreeMap;

use super::{signatures, span};
use crate::gather::{Container, Facts, LogEntry};

/// Those since the last start, oldest first. An exception counts at any level.
pub fn errors(container: &Container) -> Vec<&LogEntry> {
    container.entries().filter(|it| it.is_error() || it.exceptions().next().is_some()).collect()
}

/// Errors that differ only in their numbers.
pub struct Repeat<'a> {
    pub first: &'a LogEntry,
    last: &'a LogEntry,
    pub count: usize,
}

/// The most frequent first, without the known noise.
pub fn repeats(container: &Container) -> Vec<Repeat<'_>> {
    let mut groups = BTreeMap::new();
    for error in errors(container).into_iter().filter(|error| !signatures::is_noise(error)) {
        let group =
            groups.entry(error.kind()).or_insert(Repeat { first: error, last: error, count: 0 });
        (group.last, group.count) = (error, group.count + error.count());
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    groups
}

impl Repeat<'_> {
    pub fn seconds(&self) -> i64 {
        let times = self.first.first_at().zip(self.last.at);
        times.map_or(0, |(first, last)| last.duration_since(first).as_secs())
    }

    pub fn seconds_since_last(&self, facts: &Facts) -> i64 {
        self.last.at.and_then(|at| facts.age(at)).unwrap_or(0)
    }

    /// As in `60 times a second` or `every 7 s`.
    pub fn rate(&self) -> String {
        match (self.count as i64, self.seconds()) {
            (1, _) => "once".into(),
            (count, seconds) if count > seconds + 1 => {
                format!("{} times a second", count / (seconds + 1))
            }
            (count, seconds) => format!("every {}", span(seconds / (count - 1))),
        }
    }

    /// The count, the error, its exception and its top frame.
    pub fn evidence(&self) -> Vec<String> {
        let exception = self.first.exceptions().find(|line| *line != self.first.message());
        let details = exception.into_iter().chain(self.first.top_frame());
        let head = format!("{} × {}", self.count, self.first.text);
        std::iter::once(head).chain(details.map(str::to_owned)).collect()
    }
}
