//! Is it still starting, or never going to?

use super::last_words::{is_complaint, is_prompt, known_cause, last_lines, stage_of};
use crate::gather::{Deployment, Facts, LogEntry};
use crate::judge::signatures::{DOWNLOAD, WAITING_FOR_FILES};
use crate::judge::{Judged, Restart, Verdict, span};

/// Small hosts have been seen to need over five minutes.
const STAGE_LIMIT_SECONDS: i64 = 15 * 60;
/// An error is the boot's last word if nothing follows it for this long.
const SILENCE_SECONDS: i64 = 60;
const MEND: &str = "Mend what the last lines say, then run: docker compose restart server";
const WAIT: &str = "Wait a few minutes, then run smoke again.";

pub fn boot(facts: &Facts) -> Judged {
    let phase = facts.status().ok().and_then(|status| status.phase);
    let answered = facts.exchange("/status").is_ok_and(|status| status.outcome.is_ok());
    Ok(match (&facts.deployment, phase) {
        (_, None) if facts.status().is_ok() => Verdict::pass("the server's mod has started"),
        (Some(deployment), None) if answered || !deployment.server.is_api_enabled() => {
            return Err("the API does not tell".into());
        }
        (Some(deployment), _) => from_the_log(facts, deployment)?,
        (None, Some(phase)) => Verdict::warn(
            format!("the server is still booting: {phase}"),
            "Wait a few minutes. If it lasts, --target ssh://user@host can tell why.",
        )
        .blocking(),
        (None, None) => return Err("the API does not tell".into()),
    })
}

fn limit(facts: &Facts) -> i64 {
    facts.boot_limit.map_or(STAGE_LIMIT_SECONDS, |limit| limit.as_secs() as i64)
}

fn from_the_log(facts: &Facts, deployment: &Deployment) -> Judged {
    let server = &deployment.server;
    if let Some(known) = known_cause(deployment, server.entries()) {
        return Ok(known);
    }
    let stages = server.entries().filter_map(|line| Some((stage_of(line)?, line.at)));
    let stage = stages.clone().next_back().map(|(stage, _)| stage);
    let since = stages.filter(|(name, _)| Some(*name) == stage).find_map(|(_, at)| at);
    let seconds = since.and_then(|at| facts.age(at)).or(facts.uptime()).unwrap_or(0);
    let time = span(seconds);
    if stage == Some(WAITING_FOR_FILES) {
        return Ok(waiting_for_files(deployment, &time));
    }
    let is_over = server.last_entry_with("API server listening").is_some();
    let last = server.entries().next_back().filter(|_| !is_over);
    let silence = last.and_then(|line| facts.age(line.at?)).unwrap_or(seconds);
    let doing = stage.unwrap_or("setting up its container");
    let verdict = match last {
        Some(line) if is_prompt(line) => Verdict::fail(
            format!("the boot is hung at a prompt that nobody can answer: {}", line.message()),
            "Remove what makes it ask, then run: docker compose restart server",
            Restart::DoesNotHelp,
        ),
        Some(line) if is_complaint(line) && silence >= SILENCE_SECONDS => Verdict::fail(
            format!("the boot stopped {} ago, while {doing}: {}", span(silence), line.message()),
            MEND,
            Restart::DoesNotHelp,
        ),
        _ if is_over || (stage.is_none() && seconds >= limit(facts)) => {
            return Err("the log shows no boot in progress".into());
        }
        _ if seconds < limit(facts) => {
            Verdict::warn(format!("the server is still booting: {doing} for {time}"), WAIT)
                .blocking()
        }
        _ => Verdict::fail(format!("the boot is stuck: {doing} for {time}"), MEND, Restart::Helps),
    };
    Ok(verdict.evidence(last_lines(server)))
}

pub(super) fn latest_about_downloads(deployment: &Deployment) -> Option<&LogEntry> {
    let sidecar = deployment.sidecar.as_ref().filter(|sidecar| sidecar.is_running())?;
    sidecar.entries().rfind(|line| line.text.to_lowercase().contains("download"))
}

fn waiting_for_files(deployment: &Deployment, time: &str) -> Verdict {
    let latest = latest_about_downloads(deployment);
    let says = |words: &[&str]| {
        latest.is_some_and(|line| words.iter().any(|it| line.text.to_lowercase().contains(it)))
    };
    let cause = format!("the server has been {WAITING_FOR_FILES} for {time}");
    let fail = |why, fix| Verdict::fail(format!("{cause}, {why}"), fix, Restart::DoesNotHelp);
    let verdict = if says(&["(forbidden)", "403 forbidden", "0x402"]) {
        fail(
            "and Steam's download servers refuse them; the credentials are fine",
            format!("Do not retry the password. Later, or from another network, run: {DOWNLOAD}"),
        )
    } else if latest.is_none() || says(&["fail", "error", "cannot", "complete", "no account"]) {
        let why =
            "and nothing is downloading them: files without the completion marker do not count";
        fail(why, format!("Run: {DOWNLOAD}"))
    } else {
        Verdict::warn(format!("{cause}; the sidecar is downloading them"), WAIT).blocking()
    };
    verdict.evidence(latest.map(|line| &line.text))
}

pub fn world_loaded(facts: &Facts) -> Judged {
    let status = facts.status()?;
    if status.is_online {
        let world = status.world;
        return Ok(Verdict::pass(format!(
            "{} Farm is loaded: {}",
            world.farm_name,
            world.moment()
        )));
    }
    Ok(match facts.uptime() {
        Some(uptime) if uptime >= limit(facts) => Verdict::fail(
            format!("no save is loaded, {} after the start", span(uptime)),
            "Unless somebody is reloading the farm just now, read why: docker compose logs server",
            Restart::Helps,
        ),
        _ => Verdict::warn("the server is still loading its save", WAIT).blocking(),
    })
}
