//! A server that waits for the game's files, and what the sidecar does about it.

use super::WAIT;
use crate::gather::{Container, Deployment, Facts, LogEntry};
use crate::judge::signatures::{DOWNLOAD, Mark, Topic, WAITING_FOR_FILES, worst};
use crate::judge::{Judged, Restart, Verdict};
use crate::text::{Text, text};

pub fn latest_about_downloads(deployment: &Deployment) -> Option<&LogEntry> {
    let sidecar = deployment.sidecar.as_ref().filter(|sidecar| sidecar.is_running())?;
    let is_one = |it: &&LogEntry| {
        Mark::DownloadMoved.is_in(it) || it.text.to_lowercase().contains("download")
    };
    sidecar.entries().rfind(is_one)
}

pub fn waiting_for_files(facts: &Facts, deployment: &Deployment, time: Text) -> Judged {
    /// The server looks for the marker every 5 s, and the sidecar fetches the SDK meanwhile.
    const HANDOVER_SECONDS: i64 = 30;
    let cause = text!("the server has been {doing} for {time}", doing = WAITING_FOR_FILES, time);
    let and = |why: Text| text!("{cause}, and {why}", cause, why);
    let sidecar = deployment.sidecar.as_ref().filter(|sidecar| sidecar.is_running());
    let entries = || sidecar.into_iter().flat_map(Container::entries);
    if let Some(seen) = worst(facts, Topic::Download, entries()) {
        return Ok(seen.verdict_with(facts, and(seen.cause())));
    }
    let latest = latest_about_downloads(deployment);
    let is_fresh =
        |entry: &LogEntry| entry.at.and_then(|at| facts.age(at)) < Some(HANDOVER_SECONDS);
    let why = match latest {
        Some(entry) if !Mark::DownloadEnded.is_in(entry) || is_fresh(entry) => {
            "the sidecar is downloading them".into()
        }
        None if let Some(flaw) = sidecar.and_then(|it| it.log.flaw.as_ref()) => {
            text!("the sidecar's log does not tell why: {flaw}", flaw = flaw.describe())
        }
        _ => {
            let why =
                "nothing is downloading them: files without the completion marker do not count";
            let fix = text!("Run: {download}", download = DOWNLOAD);
            let verdict = Verdict::fail(and(why.into()), fix, Restart::DoesNotHelp);
            return Ok(verdict.evidence(latest.map(|entry| &entry.text)));
        }
    };
    Ok(Verdict::warn(and(why), WAIT).blocking().evidence(latest.map(|entry| &entry.text)))
}
