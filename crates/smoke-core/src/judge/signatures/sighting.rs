//! Known lines in a log: which of them still count, and what to say of them.

use std::collections::BTreeMap;

use super::identify;
use super::table::{Meaning, Signature, TABLE, Topic};
use crate::gather::{Facts, LogEntry};
use crate::judge::errors::gist;
use crate::judge::{Restart, Verdict};
use crate::text::{Text, quote, text};

#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub signature: &'static Signature,
    pub entry: &'a LogEntry,
    /// The one of its lines that has the known words.
    pub line: &'a String,
}

/// Of `entries`, those that no later one has cured, newest first, each with its row if it has one.
pub fn uncured<'a>(
    entries: impl DoubleEndedIterator<Item = &'a LogEntry>,
) -> impl Iterator<Item = (&'a LogEntry, Option<Sighting<'a>>)> {
    let mut later: Vec<&LogEntry> = Vec::new();
    // For each cure: how many of the later entries were searched for it, and whether one had it.
    let mut searches = BTreeMap::new();
    entries.rev().filter_map(move |entry| {
        let seen = identify(entry);
        let is_cured = seen.and_then(|it| it.signature.cured_by).is_some_and(|cure| {
            let (searched, is_found) = searches.entry(cure).or_insert((0, false));
            *is_found = *is_found || later[*searched..].iter().any(|it| cure.is_in(it));
            *searched = later.len();
            *is_found
        });
        later.push(entry);
        (!is_cured).then_some((entry, seen))
    })
}

/// What counts most of all that is live about `topic`: by meaning, by the table's order, then by age.
pub fn worst<'a>(
    facts: &Facts,
    topic: Topic,
    entries: impl DoubleEndedIterator<Item = &'a LogEntry>,
) -> Option<Sighting<'a>> {
    let seen = uncured(entries).filter_map(|(_, seen)| seen);
    let live = seen.filter(|it| it.is_about(topic) && !it.has_lapsed(facts));
    let row = |it: &Sighting| TABLE.line.iter().position(|row| std::ptr::eq(row, it.signature));
    live.min_by_key(|it| (it.may_heal(facts), it.signature.means, row(it)))
}

impl Sighting<'_> {
    pub fn is_about(&self, topic: Topic) -> bool {
        self.signature.check == Some(topic)
    }

    pub fn is_harmless(&self) -> bool {
        self.signature.means == Meaning::Harmless
    }

    fn age(&self, facts: &Facts) -> Option<i64> {
        facts.age(self.entry.at?)
    }

    /// Whether it is too old to count, or its cure may lie in a part of the log that was not read.
    pub fn has_lapsed(&self, facts: &Facts) -> bool {
        let gap = facts.deployment.as_ref().and_then(|it| it.server.log.gap_until);
        let may_be_cured =
            self.signature.cured_by.is_some() && gap.is_some() && self.entry.at < gap;
        may_be_cured
            || self.signature.lasts.zip(self.age(facts)).is_some_and(|(max, age)| age > max)
    }

    fn may_heal(&self, facts: &Facts) -> bool {
        self.signature.patience.zip(self.age(facts)).is_some_and(|(max, age)| age < max)
    }

    /// The row's cause, and the entry's own words.
    pub fn cause(&self) -> Text {
        let cause = match self.signature.cause.split_once("{name}") {
            Some((before, after)) => {
                let name = self.line.split('\'').nth(1).map_or("a library".into(), quote);
                text!("{before}{name}{after}", before, name, after)
            }
            None => self.signature.cause.as_str().into(),
        };
        text!("{cause}; it says: {words}", cause, words = gist(self.entry))
    }

    pub fn verdict(&self, facts: &Facts) -> Verdict {
        self.verdict_with(facts, self.cause())
    }

    pub fn verdict_with(&self, facts: &Facts, cause: Text) -> Verdict {
        let Signature { means, fix, restart, steam_only, .. } = self.signature;
        let restart = restart.unwrap_or(Restart::DoesNotHelp);
        let verdict = if self.may_heal(facts) {
            let cause = text!("the server may yet mend this by itself: {cause}", cause);
            Verdict::warn(cause, "Wait two minutes, then run smoke again.")
        } else if *means == Meaning::Failure && !(*steam_only && facts.lan) {
            Verdict::fail(cause, fix.as_str(), restart)
        } else {
            Verdict::warn(cause, fix.as_str()).restart(restart)
        };
        verdict.evidence([&self.entry.text, self.line])
    }
}
