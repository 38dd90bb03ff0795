//! Log lines that mean something: the stages of a boot, known faults, their cures, and known noise.

mod sighting;
mod table;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

pub use self::sighting::{Sighting, uncured, worst};
pub use self::table::{Evidence, Mark, Meaning, Signature, Topic};
use self::table::{Phrases, TABLE};
use crate::gather::LogEntry;

pub const DOWNLOAD: &str = "`docker compose run --rm -it steam-auth download`";
pub const SETUP: &str = "`docker compose run --rm -it steam-auth setup`";
pub const PULL: &str = "`docker compose pull && docker compose up -d`";
pub const RESTART: &str = "Run: `docker compose restart server`";
pub const NO_SPACE: &str = "No space left on device";

pub const WAITING_FOR_FILES: &str = "waiting for the game's files";
pub const INSTALLING_SMAPI: &str = "installing SMAPI from github.com";

/// Each row's words, in the table's order, and one search for them all.
static SEARCH: LazyLock<(Vec<(&str, &Signature)>, AhoCorasick)> = LazyLock::new(|| {
    let of_row = |row: &'static Signature| row.says.keys().map(move |words| (words.as_str(), row));
    let phrases: Vec<_> = TABLE.line.iter().flat_map(of_row).collect();
    let search = AhoCorasick::new(phrases.iter().map(|(words, _)| words)).expect("it is small");
    (phrases, search)
});

/// Below a warning the words must begin the line or continue it, since a player's may follow.
fn says(entry: &LogEntry, words: &str) -> bool {
    if entry.is_chatter() {
        return entry.message().starts_with(words)
            || entry.rest.iter().any(|it| it.contains(words));
    }
    entry.contains(words)
}

fn says_any(entry: &LogEntry, phrases: &Phrases) -> bool {
    phrases.keys().any(|words| says(entry, words))
}

/// The first row that fits, and the line that has its words.
pub fn identify(entry: &LogEntry) -> Option<Sighting<'_>> {
    let (phrases, search) = &*SEARCH;
    let hits = entry.lines().flat_map(|line| {
        search.find_overlapping_iter(line).map(move |hit| (hit.pattern().as_usize(), line))
    });
    let fits = |(place, _): &(usize, &String)| {
        let (words, row) = phrases[*place];
        // What ends the process is never harmless, and noise hides no other error's exception.
        let is_excused =
            row.means != Meaning::Harmless || (!entry.is_abort() && entry.text.contains(words));
        let has_more =
            row.with.as_ref().is_none_or(|with| with.iter().any(|it| entry.contains(it)));
        is_excused && has_more && says(entry, words)
    };
    let (place, line) = hits.filter(fits).min_by_key(|(place, _)| *place)?;
    Some(Sighting { signature: phrases[place].1, entry, line })
}

pub fn is_noise(entry: &LogEntry) -> bool {
    identify(entry).is_some_and(|seen| seen.is_harmless())
}

impl Mark {
    pub fn is_in(self, entry: &LogEntry) -> bool {
        says_any(entry, &TABLE.mark[&self])
    }

    /// The latest of `entries` that has it.
    pub fn last<'a>(
        self,
        mut entries: impl DoubleEndedIterator<Item = &'a LogEntry>,
    ) -> Option<&'a LogEntry> {
        entries.rfind(|entry| self.is_in(entry))
    }

    /// The entries after that one, or all if there is none.
    pub fn after<'a>(
        self,
        entries: impl DoubleEndedIterator<Item = &'a LogEntry>,
    ) -> Vec<&'a LogEntry> {
        let mut after: Vec<_> = entries.rev().take_while(|entry| !self.is_in(entry)).collect();
        after.reverse();
        after
    }

    /// What follows its words in `entry`.
    pub fn value(self, entry: &LogEntry) -> Option<&str> {
        TABLE.mark[&self].keys().find_map(|words| Some(entry.text.split_once(words)?.1))
    }
}

/// What the boot does from this entry on.
pub fn stage_of(entry: &LogEntry) -> Option<&'static str> {
    let begins = |words: &String| entry.message().starts_with(words);
    let stage = TABLE.stage.iter().find(|stage| stage.says.keys().any(begins))?;
    Some(&stage.doing)
}

pub fn stage_marks() -> impl Iterator<Item = &'static str> {
    TABLE.stage.iter().flat_map(|stage| stage.says.keys().map(String::as_str))
}

/// All the words that are known from upstream's source.
pub fn phrases() -> impl Iterator<Item = &'static str> {
    stage_marks().chain(SEARCH.0.iter().map(|(words, _)| *words))
}

/// Whether an entry may go into the recording. Others can hold chat, and names that nobody knows.
pub fn is_recorded(entry: &LogEntry) -> bool {
    let is_a_fault = |seen: Sighting| seen.is_about(Topic::Boot) || seen.is_about(Topic::GameFiles);
    entry.is_error()
        || entry.launch().is_some()
        || stage_of(entry).is_some()
        || identify(entry).is_some_and(is_a_fault)
}
