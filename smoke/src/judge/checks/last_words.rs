//! Why a container ended or stands still: the cause, which is seldom its last line.

use crate::gather::{Container, Facts, LogEntry, LogLevel};
use crate::judge::errors::{gist, is_an_error};
use crate::judge::signatures::{self, INSTALLING_SMAPI, Mark, Topic, identify, stage_of, worst};
use crate::judge::{Restart, Verdict};
use crate::text::{Text, quote, text};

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
pub(super) fn fatal_words(run: &[&LogEntry]) -> Option<Text> {
    let own = of_the_culprit(run);
    let end = own.last()?.at;
    let is_near = |entry: &&LogEntry| {
        let before = entry.at.zip(end).map_or(0, |(at, end)| end.duration_since(at).as_secs());
        stage_of(entry).is_none() && before <= MAX_SECONDS_BEFORE
    };
    let near = own.iter().rev().copied().take_while(is_near);
    let complaints: Vec<_> = near.filter(|entry| is_complaint(entry)).collect();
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

/// Docker's own error, if it could not start the container at all.
pub(super) fn never_started(
    facts: &Facts,
    container: &Container,
    who: &'static str,
) -> Option<Verdict> {
    let error = container.error.as_ref().filter(|_| !container.is_running())?;
    // Docker's and runc's wrappers come first, and the cause last.
    let wrappers = ["start container process: ", "during container init: ", "): "];
    let error = wrappers.iter().fold(error.as_str(), |error, wrapper| {
        error.split_once(wrapper).map_or(error, |(_, cause)| cause)
    });
    let entry = LogEntry::parse(error)?;
    let failed = |why| text!("Docker could not start {who}: {why}", who, why);
    Some(match identify(&entry).filter(|seen| seen.is_about(Topic::Docker)) {
        Some(seen) => seen.verdict_with(facts, failed(seen.cause())),
        None => Verdict::fail(
            failed(quote(error)),
            "Mend what Docker names, in docker-compose.yml or on the host. Then run: docker compose up -d",
            Restart::DoesNotHelp,
        ),
    })
}

/// Why the server's last run ended, if the cause is of a known kind.
pub(super) fn why_it_ended(facts: &Facts, server: &Container) -> Option<Verdict> {
    known_cause(facts, server, &last_run(server))
}

/// A cause of a known kind, from the entries of one run or from how the container is set up.
pub(super) fn known_cause(facts: &Facts, server: &Container, run: &[&LogEntry]) -> Option<Verdict> {
    let fail = |cause, fix| Verdict::fail(cause, fix, Restart::DoesNotHelp);
    // What came before the API opened did not stop it.
    let open = Mark::BootEnded.after(run.iter().copied());
    let service = Mark::ServiceFailed.last(run.iter().copied());
    let verdict = if let Some(seen) = worst(facts, Topic::Boot, open.iter().copied()) {
        let files = worst(facts, Topic::GameFiles, run.iter().copied());
        files
            .filter(|it| it.entry.is_error() && !it.signature.steam_only && seen.entry.is_error())
            .unwrap_or(seen)
            .verdict(facts)
    } else if let Some(failed) = failed_script(&open) {
        failed
    } else if let Some(entry) =
        service.filter(|it| server.network_mode == "host" && it.contains("xvnc"))
    {
        fail(
            "the display service cannot start, because host networking is not supported".into(),
            "Remove network_mode: host. If it was for a proxy, set that on the sidecar instead.",
        )
        .evidence([&entry.text])
    } else if Mark::GameEnded.last(open.iter().copied()).is_some() {
        let cause = text!("the game has ended; it says: {words}", words = fatal_words(run)?);
        fail(cause, "Mend what it names, then run: docker compose up -d --force-recreate server")
    } else if stage_reached(run) == Some(INSTALLING_SMAPI) {
        let words = fatal_words(run)?;
        fail(
            text!(
                "the boot fails while {stage}; it says: {words}",
                stage = INSTALLING_SMAPI,
                words
            ),
            "Let the server's container reach github.com, through a proxy if need be, and see that the disk has room.",
        )
    } else {
        return None;
    };
    let versions = run.iter().rfind(|entry| entry.text.contains(" with Stardew Valley "));
    let digest: String = server.image_id.chars().take("sha256:".len() + 12).collect();
    let (image, restarts) = (&server.image, server.restart_count);
    let image = text!("image {image} ({digest}), restarts: {restarts}", image, digest, restarts);
    Some(verdict.evidence(versions.map(|entry| &entry.text)).evidence([image]))
}

/// The init puts a script's name before each of its lines, and ends with the script's exit status.
fn failed_script(run: &[&LogEntry]) -> Option<Verdict> {
    let end = Mark::ScriptFailed.last(run.iter().copied().filter(|it| !it.is_from_app()))?;
    let (script, status) = end.text.split_once(": ")?;
    let of_script = run.iter().copied().filter(|it| it.tag == end.tag && !std::ptr::eq(*it, end));
    let said =
        of_script.filter_map(|it| Some((it, it.text.strip_prefix(script)?.strip_prefix(": ")?)));
    let mut said = said.filter(|(_, words)| *words != "executing...");
    let cause = said.clone().rfind(|(entry, _)| is_complaint(entry)).or(said.next_back());
    let verdict = Verdict::fail(
        text!(
            "the container's init fails before the game starts, in {script}: {words}",
            script = quote(script),
            words = quote(cause.map_or(status, |(_, words)| words))
        ),
        "Set the variable, or mend the mount or the owner, that it names. Then run: docker compose up -d",
        Restart::DoesNotHelp,
    );
    Some(verdict.evidence(cause.map(|(entry, _)| &entry.text)).evidence([&end.text]))
}
