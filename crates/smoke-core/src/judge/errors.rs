//! The errors in a log, grouped when they repeat, and each put in a few words.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::signatures::uncured;
use super::span;
use crate::gather::{Container, Facts, LogEntry};
use crate::text::{Text, quote, text};

/// A flood has at least so many entries, and more than one a second.
const MIN_FLOOD: usize = 10;
/// A longer pause ends a flood.
const MAX_PAUSE_SECONDS: i64 = 5;
/// Longer than the 7 s between two steps of the game's clock.
const ONGOING_SECONDS: i64 = 20;
const USUAL_SOURCES: [&str; 3] = ["game", "SMAPI", "JunimoServer"];

/// An exception counts at any level, unless the mod has caught it and gone on.
pub fn is_an_error(entry: &LogEntry) -> bool {
    let has_exception = entry.exceptions().next().is_some();
    let is_aside = entry.is_chatter() && entry.top_frame().is_none();
    entry.is_from_app() && (entry.is_error() || (has_exception && !is_aside))
}

/// Its first line and its innermost exception, behind the name of the mod that logged it.
pub fn gist(entry: &LogEntry) -> Text {
    let first = entry.message().trim_matches(['║', ' ']);
    let is_a_mod = |source: &&str| !USUAL_SOURCES.contains(source) && !source.starts_with("Steam");
    let source = entry.source.as_deref().filter(is_a_mod).map(|source| format!("{source}:"));
    let announced = entry.rest.first().filter(|_| first.ends_with(':')).map(String::as_str);
    let detail = entry.exceptions().next_back().or(announced).filter(|it| *it != first);
    let detail = detail.map(|it| it.trim_start_matches(['-', '>', ' ']));
    let parts = source.as_deref().into_iter().chain([first]).chain(detail);
    quote(parts.collect::<Vec<_>>().join(" "))
}

/// Entries that differ only in their numbers, oldest first. Never empty.
pub struct Repeat<'a>(Vec<&'a LogEntry>);

/// Its errors since the last start that are neither cured nor harmless, the most frequent first.
pub fn repeats(container: &Container) -> Vec<Repeat<'_>> {
    let open =
        uncured(container.entries()).filter(|(_, seen)| !seen.is_some_and(|it| it.is_harmless()));
    group(open.map(|(entry, _)| entry).filter(|entry| is_an_error(entry)))
}

/// Takes the newest entry first, and gives the most frequent group first.
pub fn group<'a>(entries: impl Iterator<Item = &'a LogEntry>) -> Vec<Repeat<'a>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for entry in entries {
        groups.entry(entry.kind()).or_default().push(entry);
    }
    let mut groups: Vec<_> = groups.into_values().filter_map(Repeat::of).collect();
    groups.sort_by_cached_key(|group| std::cmp::Reverse((group.count(), group.last().at)));
    groups
}

fn seconds_between(first: Option<Timestamp>, last: Option<Timestamp>) -> i64 {
    first.zip(last).map_or(0, |(first, last)| last.duration_since(first).as_secs().max(0))
}

impl<'a> Repeat<'a> {
    /// Takes the newest entry first.
    pub fn of(mut entries: Vec<&'a LogEntry>) -> Option<Self> {
        entries.reverse();
        (!entries.is_empty()).then_some(Self(entries))
    }

    pub fn last(&self) -> &'a LogEntry {
        self.0[self.0.len() - 1]
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|entry| entry.count()).sum()
    }

    pub fn seconds(&self) -> i64 {
        seconds_between(self.0[0].first_at(), self.last().at)
    }

    pub fn seconds_since_last(&self, facts: &Facts) -> i64 {
        self.last().at.and_then(|at| facts.age(at)).unwrap_or(0)
    }

    pub fn is_ongoing(&self, facts: &Facts) -> bool {
        self.seconds_since_last(facts) <= ONGOING_SECONDS
    }

    /// The latest run of them, if it is a flood that goes on.
    pub fn flood(&self, facts: &Facts) -> Option<Self> {
        let is_a_pause = |pair: &[&LogEntry]| {
            pair[0].count() > 1 || seconds_between(pair[0].at, pair[1].at) > MAX_PAUSE_SECONDS
        };
        let start = self.0.windows(2).rposition(is_a_pause).map_or(0, |pause| pause + 1);
        let run = Self(self.0[start..].to_vec());
        let is_a_flood = run.count() >= MIN_FLOOD && run.count() as i64 > run.seconds();
        (is_a_flood && run.is_ongoing(facts)).then_some(run)
    }

    /// As in `60 times a second` or `every 7 s`.
    pub fn rate(&self) -> Text {
        match (self.count() as i64, self.seconds()) {
            (1, _) => "once".into(),
            (count, seconds) if count > seconds + 1 => {
                text!("{rate} times a second", rate = count / (seconds + 1))
            }
            (count, seconds) => text!("every {time}", time = span(seconds / (count - 1))),
        }
    }

    /// The count, the error, its exception and its top frame.
    pub fn evidence(&self) -> Vec<Text> {
        let entry = self.last();
        let exception = entry.exceptions().find(|line| *line != entry.message());
        let head = text!("{count} × {line}", count = self.count(), line = &entry.text);
        let details = exception.into_iter().chain(entry.top_frame()).map(quote);
        std::iter::once(head).chain(details).collect()
    }
}
