//! Is it still starting, or never going to?

use super::containers::last_lines;
use crate::gather::{Deployment, Facts};
use crate::judge::signatures::{self, BOOT_STAGES, DOWNLOAD, FATAL, WAITING_FOR_FILES};
use crate::judge::{Judged, Restart, Verdict, span};

/// Small hosts have been seen to need over five minutes.
const STAGE_LIMIT_SECONDS: i64 = 15 * 60;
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

fn from_the_log(facts: &Facts, deployment: &Deployment) -> Judged {
    let server = &deployment.server;
    if let Some(known) = signatures::find(FATAL, server.lines()) {
        return Ok(known);
    }
    let stage_of = |text: &str| BOOT_STAGES.iter().find(|(mark, _)| text.contains(mark));
    let stages = server.lines().filter_map(|line| Some((stage_of(&line.text)?.1, line.at)));
    let stage = stages.clone().next_back().map(|(stage, _)| stage);
    let since = stages.filter(|(name, _)| Some(*name) == stage).find_map(|(_, at)| at);
    let seconds = since.and_then(|at| facts.age(at)).or(facts.uptime()).unwrap_or(0);
    let time = span(seconds);
    if stage == Some(WAITING_FOR_FILES) {
        return Ok(waiting_for_files(deployment, &time));
    }
    let is_over = server.last_line_with("API server listening").is_some();
    if is_over || (stage.is_none() && seconds >= STAGE_LIMIT_SECONDS) {
        return Err("the log shows no boot in progress".into());
    }
    let stage = stage.unwrap_or("setting up its container");
    let verdict = if seconds < STAGE_LIMIT_SECONDS {
        Verdict::warn(format!("the server is still booting: {stage} for {time}"), WAIT).blocking()
    } else {
        let fix = "Mend what the last lines say, then run: docker compose restart server";
        Verdict::fail(format!("the boot is stuck: {stage} for {time}"), fix, Restart::Helps)
    };
    Ok(verdict.evidence(last_lines(server)))
}

fn waiting_for_files(deployment: &Deployment, time: &str) -> Verdict {
    let sidecar = deployment.sidecar.as_ref().filter(|sidecar| sidecar.is_running());
    let about_downloads = sidecar.and_then(|sidecar| {
        sidecar.lines().rfind(|line| line.text.to_lowercase().contains("download"))
    });
    let is_under_way = about_downloads.is_some_and(|line| {
        let text = line.text.to_lowercase();
        !["fail", "error", "cannot", "complete", "no account"].iter().any(|it| text.contains(it))
    });
    let cause = format!("the server has been {WAITING_FOR_FILES} for {time}");
    let verdict = if is_under_way {
        Verdict::warn(format!("{cause}; the sidecar is downloading them"), WAIT).blocking()
    } else {
        let cause = format!("{cause}, and nothing is downloading them");
        Verdict::fail(cause, format!("Run: {DOWNLOAD}"), Restart::DoesNotHelp)
    };
    verdict.evidence(about_downloads.map(|line| &line.text))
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
        Some(uptime) if uptime >= STAGE_LIMIT_SECONDS => Verdict::fail(
            format!("no save is loaded, {} after the start", span(uptime)),
            "Unless somebody is reloading the farm just now, read why: docker compose logs server",
            Restart::Helps,
        ),
        _ => Verdict::warn("the server is still loading its save", WAIT).blocking(),
    })
}
