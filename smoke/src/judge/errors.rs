//! The errors in a log, each with its stack trace, and grouped when they repeat.

use std::collections::BTreeMap;

use super::{signatures, span};
use crate::gather::{Container, Facts, LogLine};

pub struct LoggedError<'a> {
    pub head: &'a LogLine,
    rest: Vec<&'a LogLine>,
}

impl<'a> LoggedError<'a> {
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &'a LogLine> + use<'a, '_> {
        std::iter::once(self.head).chain(self.rest.iter().copied())
    }

    pub fn line_with(&self, text: &str) -> Option<&'a LogLine> {
        self.lines().find(|line| line.text.contains(text))
    }

    pub fn is_noise(&self) -> bool {
        signatures::is_noise(self.head)
    }

    fn top_frame(&self) -> Option<&'a str> {
        self.lines().map(LogLine::message).find(|text| is_frame(text))
    }

    /// An exception's own line goes on a head that has none yet; a second one starts a new error.
    fn is_continued_by(&self, line: &LogLine) -> bool {
        let text = line.message().trim_start();
        let is_another = names_an_exception(line) && self.lines().any(names_an_exception);
        is_frame(text)
            || text.starts_with("---")
            || !(line.text.starts_with('[') || line.is_error() || is_event(line) || is_another)
    }
}

fn is_frame(text: &str) -> bool {
    text.trim_start().starts_with("at ")
}

fn is_event(line: &LogLine) -> bool {
    line.text.starts_with("SDVD_EVENT")
}

fn names_an_exception(line: &LogLine) -> bool {
    line.text.contains("Exception:") || line.text.ends_with("Exception")
}

/// Those since the last start, oldest first. An exception counts at any level.
pub fn errors(container: &Container) -> Vec<LoggedError<'_>> {
    let (mut errors, mut is_open) = (Vec::<LoggedError>::new(), false);
    for line in container.lines() {
        match errors.last_mut().filter(|last| is_open && last.is_continued_by(line)) {
            Some(last) => last.rest.push(line),
            None => {
                is_open = line.is_error() || (names_an_exception(line) && !is_event(line));
                errors.extend(is_open.then(|| LoggedError { head: line, rest: Vec::new() }));
            }
        }
    }
    errors
}

/// Errors that differ only in their numbers.
pub struct Repeat<'a> {
    pub first: LoggedError<'a>,
    last: &'a LogLine,
    pub count: usize,
}

/// The most frequent first, without the known noise.
pub fn repeats(container: &Container) -> Vec<Repeat<'_>> {
    let mut groups = BTreeMap::new();
    for error in errors(container).into_iter().filter(|error| !error.is_noise()) {
        let words = error.head.message().replace(|letter: char| letter.is_ascii_digit(), "");
        let (key, last) = ((words, error.top_frame()), error.head);
        let group = groups.entry(key).or_insert(Repeat { first: error, last, count: 0 });
        (group.last, group.count) = (last, group.count + 1);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    groups
}

impl Repeat<'_> {
    pub fn seconds(&self) -> i64 {
        let times = self.first.head.at.zip(self.last.at);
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
        let exception = self.first.rest.iter().find(|line| names_an_exception(line));
        let details =
            exception.map(|line| line.message()).into_iter().chain(self.first.top_frame());
        let head = format!("{} × {}", self.count, self.first.head.text);
        std::iter::once(head).chain(details.map(str::to_owned)).collect()
    }
}
