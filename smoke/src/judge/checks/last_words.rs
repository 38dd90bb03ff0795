//! Why a boot ended or stands still, from where its log stops.

use crate::gather::{Container, Deployment, LogEntry};
use crate::judge::signatures::{self, BOOT_STAGES, FATAL, INSTALLING_SMAPI};
use crate::judge::{Restart, Verdict};

const ASKS: [&str; 5] = ["press any key", "press enter", "y/n", "yes/no", "type your"];
const COMPLAINS: [&str; 12] = [
    "error",
    "exception",
    "fatal",
    "failed",
    "cannot",
    "could not",
    "unable to",
    "not found",
    "no such file",
    "denied",
    "segmentation fault",
    "curl: (",
];

fn has_any(line: &LogEntry, words: &[&str]) -> bool {
    let text = line.text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

pub(super) fn is_prompt(line: &LogEntry) -> bool {
    // SMAPI's own lists start with a line that ends in a colon.
    let is_open_ended = line.text.ends_with(['?', '>']) || line.text.ends_with(':');
    has_any(line, &ASKS) || (is_open_ended && !line.text.starts_with('['))
}

pub(super) fn is_complaint(line: &LogEntry) -> bool {
    (line.is_error() || has_any(line, &COMPLAINS)) && !signatures::is_noise(line)
}

pub(super) fn last_lines(container: &Container) -> impl Iterator<Item = &String> {
    let log = &container.log.entries;
    log[log.len().saturating_sub(3)..].iter().map(|line| &line.text)
}

/// The last complaint, which a stack trace or a supervisor's farewell may follow, or else the last line.
pub(super) fn fatal_line(server: &Container) -> Option<&LogEntry> {
    const TAIL: usize = 40;
    let tail = server.log.entries.iter().rev().take(TAIL);
    let mut this_stage = tail.clone().take_while(|line| stage_of(line).is_none());
    let is_the_cause = |line: &&LogEntry| is_complaint(line) && !line.text.starts_with("at ");
    this_stage.find(is_the_cause).or(tail.clone().next())
}

pub(super) fn stage_of(line: &LogEntry) -> Option<&'static str> {
    BOOT_STAGES.iter().find(|(mark, _)| line.text.contains(mark)).map(|(_, stage)| *stage)
}

pub(super) fn stage_reached(server: &Container) -> Option<&'static str> {
    server.log.entries.iter().rev().find_map(stage_of)
}

/// A cause that is known, from `lines` or from how the container is set up.
pub(super) fn known_cause<'a>(
    deployment: &Deployment,
    lines: impl DoubleEndedIterator<Item = &'a LogEntry> + Clone,
) -> Option<Verdict> {
    let server = &deployment.server;
    let last = fatal_line(server).filter(|line| is_complaint(line));
    let verdict = if let Some(known) = signatures::find(FATAL, lines.clone()) {
        known
    } else if server.network_mode == "host" && last.is_some_and(|it| it.text.contains("xvnc")) {
        Verdict::fail(
            "the display service cannot start, because host networking is not supported",
            "Remove network_mode: host. If it was for a proxy, set that on the sidecar instead.",
            Restart::DoesNotHelp,
        )
        .evidence(last.map(|line| &line.text))
    } else if stage_reached(server) == Some(INSTALLING_SMAPI) {
        Verdict::fail(
            format!("the boot fails while {INSTALLING_SMAPI}"),
            "Let the server's container reach github.com, through a proxy if need be.",
            Restart::DoesNotHelp,
        )
        .evidence([&last?.text])
    } else {
        return None;
    };
    let versions = lines.rev().find(|line| line.text.contains(" with Stardew Valley "));
    let digest: String = server.image_id.chars().take("sha256:".len() + 12).collect();
    let image = format!("image {} ({digest}), restarts: {}", server.image, server.restart_count);
    Some(verdict.evidence(versions.map(|line| &line.text)).evidence([image]))
}
