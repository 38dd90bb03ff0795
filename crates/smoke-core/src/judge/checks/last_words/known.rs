//! Endings of a known kind, each with its own fix.

use super::{fatal_words, is_complaint, last_run, stage_reached};
use crate::gather::{Container, Facts, LogEntry};
use crate::judge::signatures::{INSTALLING_SMAPI, Mark, Topic, identify, worst};
use crate::judge::{Restart, Verdict};
use crate::text::{quote, text};

/// Docker's own error, if it could not start the container at all.
pub fn never_started(facts: &Facts, container: &Container, who: &'static str) -> Option<Verdict> {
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
            "Mend what Docker names, in docker-compose.yml or on the host. Then run: `docker compose up -d`",
            Restart::DoesNotHelp,
        ),
    })
}

/// Why the server's last run ended, if the cause is of a known kind.
pub fn why_it_ended(facts: &Facts, server: &Container) -> Option<Verdict> {
    known_cause(facts, server, &last_run(server))
}

/// A cause of a known kind, from the entries of one run or from how the container is set up.
pub fn known_cause(facts: &Facts, server: &Container, run: &[&LogEntry]) -> Option<Verdict> {
    let fail = |cause, fix| Verdict::fail(cause, fix, Restart::DoesNotHelp);
    // What came before the API opened did not stop it.
    let open = Mark::BootEnded.after(run.iter().copied());
    let service = Mark::ServiceFailed.last(run.iter().copied());
    let verdict = if let Some(seen) = worst(facts, Topic::Boot, open.iter().copied()) {
        // A launch that fails on a damaged file of the game has a better fix.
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
        fail(cause, "Mend what it names, then run: `docker compose up -d --force-recreate server`")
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
        "Set the variable, or mend the mount or the owner, that it names. Then run: `docker compose up -d`",
        Restart::DoesNotHelp,
    );
    Some(verdict.evidence(cause.map(|(entry, _)| &entry.text)).evidence([&end.text]))
}
