//! A container's log, as entries: the newest ones, and as much as can be had since its last start.

mod digest;
#[cfg(test)]
mod endless;
mod entry;
mod head;
#[cfg(test)]
mod tests;

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use self::digest::{Digest, MAX_NEWEST};
pub use self::entry::{LogEntry, LogLevel};
use super::{Container, NotChecked};
use crate::reach::Budget;
use crate::reach::{Engine, Failure, LogPart};
use crate::text::{Text, text};

/// A long log is read from the boot until both of these have passed.
const MIN_BYTES_FROM_BOOT: usize = 8 << 20;
const MIN_TIME_FROM_BOOT: Duration = Duration::from_millis(700);

#[derive(Debug, Default)]
pub struct Log {
    /// Oldest first, with some of earlier starts if the log is short.
    pub entries: Vec<LogEntry>,
    /// Why an entry may be missing anywhere. What was read still counts.
    pub flaw: Option<Flaw>,
    /// Entries may be missing before this time, though not among the first ones of the boot.
    pub gap_until: Option<Timestamp>,
}

#[derive(Debug)]
pub enum Flaw {
    Unread(Failure),
    Cut,
    Garbled { lines: usize },
}

impl Flaw {
    pub fn describe(&self) -> Text {
        match self {
            Self::Unread(failure) => text!("the log was not read: {why}", why = &failure.detail),
            Self::Cut => "the log is cut in the middle of a line".into(),
            Self::Garbled { lines } => {
                text!("the log is not UTF-8 text (lines: {lines})", lines = *lines)
            }
        }
    }
}

impl Log {
    /// The bytes of `docker logs`, with or without `--timestamps`.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut digest = Digest::default();
        digest.feed(bytes);
        Self::of(digest)
    }

    /// One request if the newest lines reach back to the start, and otherwise two.
    pub async fn read(engine: &Engine, container: &Container, budget: &Budget) -> Self {
        let id = &container.id;
        let mut newest = Digest::default();
        let tail = stream(engine, id, LogPart::Tail(MAX_NEWEST), &mut newest);
        if let Err(failure) = budget.step(tail).await {
            return Self { flaw: Some(Flaw::Unread(failure)), ..Self::default() };
        }
        let is_all = newest.lines + usize::from(newest.is_mid_line()) < MAX_NEWEST;
        let newest = Self::of(newest);
        let reach = newest.entries.iter().find_map(|entry| entry.at);
        let Some(started) = container.started_at.filter(|at| !is_all && reach >= Some(*at)) else {
            return newest;
        };
        let mut from_boot = Digest::default();
        match budget.step(stream(engine, id, LogPart::Since(started), &mut from_boot)).await {
            Ok(Reached::End) => Self::of(from_boot),
            Ok(Reached::Limit) | Err(_) => newest.after(from_boot.into_entries()),
        }
    }

    fn of(mut digest: Digest) -> Self {
        let is_cut = digest.is_mid_line();
        if is_cut {
            digest.close_line();
        }
        let flaw = match digest.garbled {
            0 => is_cut.then_some(Flaw::Cut),
            lines => Some(Flaw::Garbled { lines }),
        };
        let has_gap = digest.has_overflowed();
        let entries = digest.into_entries();
        let gap_until = entries.iter().rev().take(MAX_NEWEST).filter_map(|it| it.at).next_back();
        Self { flaw, gap_until: gap_until.filter(|_| has_gap), entries }
    }

    /// Puts the boot's entries before these, with a gap between them.
    fn after(self, mut entries: Vec<LogEntry>) -> Self {
        let gap_until = self.entries.iter().find_map(|entry| entry.at);
        entries.retain(|entry| entry.at <= gap_until);
        entries.extend(self.entries);
        Self { entries, gap_until, flaw: self.flaw }
    }
}

enum Reached {
    End,
    Limit,
}

async fn stream(
    engine: &Engine,
    container: &str,
    part: LogPart,
    digest: &mut Digest,
) -> Result<Reached, Failure> {
    let mut stream = engine.log(container, part).await?;
    let (began, mut bytes) = (Instant::now(), 0);
    while let Some(chunk) = stream.next().await? {
        digest.feed(&chunk);
        bytes += chunk.len();
        let is_enough = bytes > MIN_BYTES_FROM_BOOT && began.elapsed() > MIN_TIME_FROM_BOOT;
        if is_enough && matches!(part, LogPart::Since(_)) {
            return Ok(Reached::Limit);
        }
        // A fast stream is always ready, and would keep the API's answers waiting.
        tokio::task::yield_now().await;
    }
    Ok(Reached::End)
}

impl Container {
    /// The entries since the container last started, oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &LogEntry> + Clone {
        self.log.entries.iter().filter(|entry| entry.at.is_none() || entry.at >= self.started_at)
    }

    /// Those after the last one with `words`, or all if there is none.
    pub fn entries_after(&self, words: &str) -> std::vec::IntoIter<&LogEntry> {
        let mut entries: Vec<_> = self.entries().collect();
        let last = entries.iter().rposition(|entry| entry.contains(words));
        entries.split_off(last.map_or(0, |last| last + 1)).into_iter()
    }

    pub fn last_entry_with(&self, words: &str) -> Option<&LogEntry> {
        self.entries().rfind(|entry| entry.contains(words))
    }

    /// Whether the newest entries can be trusted to hold every error. Ask before a pass.
    pub fn log_is_readable(&self) -> Result<(), NotChecked> {
        const SAMPLE: usize = 50;
        if let Some(flaw) = &self.log.flaw {
            return Err(flaw.describe().into());
        }
        let of_app = self.entries().filter(|entry| entry.is_from_app());
        let mut of_app = of_app.filter(|entry| !entry.text.starts_with("SDVD_EVENT"));
        if of_app.clone().next().is_none() {
            return Err("the log has no line of the game since the last start".into());
        }
        let has_levels = of_app.clone().rev().take(SAMPLE).any(|entry| entry.level.is_some());
        if !has_levels || of_app.any(LogEntry::hides_an_error) {
            return Err("the log is in a form that smoke does not know".into());
        }
        Ok(())
    }

    /// Whether that holds for all entries since the last start.
    pub fn log_is_whole(&self) -> Result<(), NotChecked> {
        self.log_is_readable()?;
        if self.log.gap_until.is_some() {
            return Err("the log is too long: only its first and newest lines were read".into());
        }
        Ok(())
    }
}
