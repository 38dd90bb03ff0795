//! Why a container ended or stands still: the cause, which is seldom its last line.

mod known;

pub(super) use self::known::{known_cause, never_started, why_it_ended};
use crate::gather::{Container, LogEntry, LogLevel};
use crate::judge::errors::{gist, is_an_error};
use crate::judge::signatures::{self, Mark, stage_of};
use crate::text::{Text, text};

const ASKS: [&str; 5] = ["press any key", "press enter", "y/n", "yes/no", "type your"];
const COMPLAINS: [&str; 19] = [
    "error",
    "exception",
    "fatal",
    "failed",
    "cannot",
    "can't",
    "could not",
    "unable to",
    "not found",
    "not set",
    "not permitted",
    "no such file",
    "no space",
    "read-only",
    "denied",
    "unbound variable",
    "segmentation fault",
    "illegal instruction",
    "curl: (",
];
/// An error that is further from the end than either of these did not cause it.
const MAX_DISTANCE: usize = 200;
const MAX_SECONDS_BEFORE: i64 = 120;
/// Nor did a mere warning that more entries than this have followed.
const MAX_AFTER_A_WARNING: usize = 3;

fn has_any(entry: &LogEntry, words: &[&str]) -> bool {
    let text = entry.text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

pub(super) fn is_prompt(entry: &LogEntry) -> bool {
    let last = entry.lines().next_back().unwrap_or(&entry.text);
    // SMAPI's own lists start with a line that ends in a colon.
    let is_open_ended = last.ends_with(['?', '>', ':']) && !last.starts_with('[');
    is_open_ended || (entry.level != Some(LogLevel::Trace) && has_any(entry, &ASKS))
}

pub(super) fn is_complaint(entry: &LogEntry) -> bool {
    let is_one = is_an_error(entry) || (!entry.is_chatter() && has_any(entry, &COMPLAINS));
    is_one && !signatures::is_noise(entry) && !Mark::ScriptFailed.is_in(entry)
}

/// The entries of the run that ended last. For a container that runs again, that is the one before.
fn last_run(container: &Container) -> Vec<&LogEntry> {
    let is_earlier = |entry: &&LogEntry| entry.at.is_some() && entry.at < container.started_at;
    if !container.is_running() && container.entries().next().is_some() {
        return container.entries().collect();
    }
    let earlier = container.log.entries.iter().filter(is_earlier);
    let is_supervised = earlier.clone().any(|entry| Mark::ContainerBegan.is_in(entry));
    if is_supervised { Mark::ContainerBegan } else { Mark::ScriptBegan }.after(earlier)
}

/// Its own last lines, without those of a supervisor that shuts the other services down.
pub(super) fn last_lines(container: &Container) -> impl Iterator<Item = &String> {
    let all: Vec<_> = container.log.entries.iter().collect();
    let own = of_the_culprit(&all);
    let last: Vec<_> = own[own.len().saturating_sub(3)..].to_vec();
    last.into_iter().flat_map(|entry| entry.lines().take(2))
}

/// The last entries of the service or init script that failed, which is otherwise the game.
fn of_the_culprit<'a>(run: &[&'a LogEntry]) -> Vec<&'a LogEntry> {
    let run = Mark::ContainerBegan.after(run.iter().copied());
    let tail = &run[run.len().saturating_sub(MAX_DISTANCE)..];
    let service = Mark::ServiceFailed.last(tail.iter().copied());
    let service = service.and_then(|entry| entry.text.split('\'').nth(1));
    let is_own = |entry: &&LogEntry| match service {
        Some(service) if service != "app" => {
            entry.tag.as_deref() == Some(service) || Mark::ServiceFailed.is_in(entry)
        }
        _ => entry.is_from_app(),
    };
    let own: Vec<_> = tail.iter().copied().filter(is_own).collect();
    if own.is_empty() { tail.to_vec() } else { own }
}

/// What went wrong last in `run`. For an abort, also the error that may have led to it.
fn fatal_words(run: &[&LogEntry]) -> Option<Text> {
    let own = of_the_culprit(run);
    let end = own.last()?.at;
    let is_near = |entry: &&LogEntry| {
        let before = entry.at.zip(end).map_or(0, |(at, end)| end.duration_since(at).as_secs());
        stage_of(entry).is_none() && before <= MAX_SECONDS_BEFORE
    };
    let near = own.iter().rev().copied().take_while(is_near);
    let was_outlived = |later: usize, entry: &LogEntry| {
        entry.level == Some(LogLevel::Warn) && !is_an_error(entry) && later > MAX_AFTER_A_WARNING
    };
    let near = near.enumerate().filter(|(later, entry)| !was_outlived(*later, entry));
    let complaints: Vec<_> = near.map(|it| it.1).filter(|entry| is_complaint(entry)).collect();
    let last = *complaints.first()?;
    let fatal = complaints.iter().position(|entry| entry.is_abort()).unwrap_or(0);
    let mut before = complaints[fatal + 1..].iter().copied();
    let cause = if complaints[fatal].is_abort() {
        before.find(|entry| is_an_error(entry) && !entry.is_abort())
    } else if last.exceptions().next().is_none() {
        // A shell's or supervisor's report of the end, or a last remark, follows the cause.
        let is_a_report = Mark::ServiceFailed.is_in(last);
        before.find(|entry| is_a_report || entry.exceptions().next().is_some())
    } else {
        None
    };
    let fatal = gist(complaints[fatal]);
    Some(match cause {
        Some(cause) => text!("{cause}, and then: {fatal}", cause = gist(cause), fatal),
        None => fatal,
    })
}

fn stage_reached(run: &[&LogEntry]) -> Option<&'static str> {
    let is_over = Mark::BootEnded.last(run.iter().copied()).is_some();
    run.iter().rev().find_map(|entry| stage_of(entry)).filter(|_| !is_over)
}

/// To follow `the server crashed`: the stage that its last run had reached, and its last complaint.
pub(super) fn how_it_ended(container: &Container) -> Text {
    let run = last_run(container);
    let stage = stage_reached(&run).map(|stage| text!(", while {stage}", stage));
    let stage = stage.unwrap_or_default();
    match (fatal_words(&run), of_the_culprit(&run).last()) {
        (Some(words), _) => text!("{stage}; it says: {words}", stage, words),
        (None, Some(last)) => {
            text!("{stage}; its last line is: {words}", stage, words = gist(last))
        }
        (None, None) => stage,
    }
}
