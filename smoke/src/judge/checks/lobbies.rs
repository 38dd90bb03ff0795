//! Does the invite code that is shown still lead to a lobby?

use super::joining::LOBBY_SECONDS;
use super::log::server_log;
use crate::gather::{Facts, LogEntry};
use crate::judge::signatures::RESTART;
use crate::judge::{Judged, Restart, Verdict, span};

const LOBBY_MADE: &str = "Steam lobby created";
/// A file's date and a container's come from one clock, but not to the same precision.
const SLACK_SECONDS: i64 = 2;

pub fn lobbies(facts: &Facts) -> Judged {
    if facts.lan {
        return Err("--lan: no invite code is expected".into());
    }
    let (server, joining) = (server_log(facts)?, facts.status()?.joining);
    if !joining.has_steam_code() && !joining.has_gog_code() {
        return Err("there is no invite code".into());
    }
    if let Some(stale) = code_of_an_earlier_run(facts) {
        return Ok(stale);
    }
    if joining.connection_status_code.is_some() {
        return Err("this build reports its lobbies itself; see invite-code".into());
    }
    let gone = |cause: &str, line: &LogEntry| {
        let cause = format!("the invite code leads to a Steam lobby that is gone: {cause}");
        let fix = format!("Hand out the GOG code for now. {RESTART}");
        Ok(Verdict::fail(cause, fix, Restart::HelpsButLosesTheDay).evidence([&line.text]))
    };
    let made = server.last_entry_with(LOBBY_MADE).and_then(|line| line.at);
    let of_sidecar = facts.deployment()?.sidecar.iter().flat_map(|sidecar| sidecar.entries());
    let of_sidecar = of_sidecar.filter(|line| made.is_some() && line.at > made);
    let mut since_made = server.entries_after(LOBBY_MADE).chain(of_sidecar);
    if let Some(line) = since_made.find(|line| line.text.contains("NoMatch")) {
        return gone("Steam no longer knows it", line);
    }
    const DROP: &str = "Disconnected from Steam servers";
    let Some(drop) = server.last_entry_with(DROP) else {
        return Ok(Verdict::pass("the log shows no outage since the lobbies were made"));
    };
    let since_drop = |text| server.entries_after(DROP).any(|line| line.text.contains(text));
    if !since_drop(LOBBY_MADE) {
        return match joining.has_steam_code() {
            true => gone("Steam dropped, and no new lobby was made after it", drop),
            false => Err("Steam's lobby is down; see invite-code".into()),
        };
    }
    if since_drop("Galaxy") {
        return Ok(Verdict::pass("both lobbies came back after the last outage"));
    }
    Ok(Verdict::warn(
        "Steam's lobby came back after an outage; whether GOG Galaxy's did is unknown, as this build does not tell",
        format!("Have somebody join with the GOG code. If that fails: {RESTART}"),
    )
    .restart(Restart::HelpsButLosesTheDay)
    .evidence([&drop.text]))
}

fn code_of_an_earlier_run(facts: &Facts) -> Option<Verdict> {
    let deployment = facts.deployment.as_ref()?;
    let older_by = deployment.server.started_at?.duration_since(deployment.invite_written?);
    let older_by = Some(older_by.as_secs()).filter(|seconds| *seconds > SLACK_SECONDS)?;
    let cause = "the invite code is that of an earlier run, and leads nowhere";
    let verdict = match facts.uptime().is_some_and(|uptime| uptime < LOBBY_SECONDS) {
        true => {
            Verdict::warn(cause, "Wait two minutes for the new lobby, then read the code again.")
        }
        false => Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay),
    };
    let written = format!("/tmp/invite-code.txt was written {} before the start", span(older_by));
    Some(verdict.evidence([written]))
}
