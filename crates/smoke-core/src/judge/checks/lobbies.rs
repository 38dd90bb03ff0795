//! Does the invite code that is shown still lead to a lobby?

use serde::Deserialize;

use super::joining::LOBBY_SECONDS;
use crate::gather::{Container, Deployment, Facts, LogEntry};
use crate::judge::signatures::{Mark, RESTART, Topic, worst};
use crate::judge::{Judged, Restart, Verdict, span};
use crate::reach::Service;
use crate::text::text;

const GAME_APP_ID: u32 = 413_150;
/// A file's date and a container's come from one clock, but not to the same precision.
const SLACK_SECONDS: i64 = 2;

pub fn lobbies(facts: &Facts) -> Judged {
    if facts.lan {
        return Err("players join by address, so no invite code is expected".into());
    }
    let (deployment, joining) = (facts.deployment()?, facts.status()?.joining);
    let server = &deployment.server;
    if !joining.has_steam_code() && !joining.has_gog_code() {
        return Err("there is no invite code".into());
    }
    if let Some(verdict) = code_of_an_earlier_run(facts).or_else(|| wrong_app_id(server)) {
        return Ok(verdict);
    }
    if joining.connection_status_code.is_some() {
        let forgotten = forgotten_by_the_sidecar(facts);
        let forgotten =
            forgotten.filter(|_| joining.connection_status_code.as_deref() == Some("ready"));
        return forgotten.ok_or("this build reports its lobbies itself; see invite-code".into());
    }
    // Without a Steam code the API itself says that Steam's side is down, and `invite-code` warns.
    let seen = worst(facts, Topic::Lobbies, in_order(deployment).into_iter());
    if let Some(seen) = seen.filter(|it| joining.has_steam_code() || !it.signature.steam_only) {
        return Ok(seen.verdict(facts));
    }
    if !joining.has_steam_code() {
        return Err("Steam's lobby is down; see invite-code".into());
    }
    let outage = Mark::SteamDropped.last(server.entries());
    let since = Mark::SteamDropped.after(server.entries());
    let seen_since = |mark: Mark| mark.last(since.iter().copied());
    let is_read = |entry: &&LogEntry| entry.at >= server.log.gap_until;
    if let Some(outage) = outage.filter(is_read)
        && seen_since(Mark::SteamLobbyMade).is_none()
    {
        let asked = seen_since(Mark::SteamLobbyAsked).and_then(|entry| facts.age(entry.at?));
        return Ok(no_new_lobby(asked).evidence([&outage.text]));
    }
    if let Some(verdict) = forgotten_by_the_sidecar(facts) {
        return Ok(verdict);
    }
    server.log_is_whole()?;
    seen_since(Mark::SteamLobbyMade).ok_or("the log does not show the lobbies being made")?;
    let Some(outage) = outage else {
        return Ok(Verdict::pass("the log shows no open fault since the lobbies were made"));
    };
    if seen_since(Mark::GalaxyBack).is_some() {
        return Ok(Verdict::pass("both lobbies came back after the last outage"));
    }
    Ok(Verdict::warn(
        "Steam's lobby came back after an outage; whether GOG Galaxy's did is unknown, as this build does not tell",
        text!("Have somebody join with the GOG code. If that fails: {restart}", restart = RESTART),
    )
    .restart(Restart::HelpsButLosesTheDay)
    .evidence([&outage.text]))
}

/// Both containers' entries since the server started. Only the sidecar logs why Steam refused.
fn in_order(deployment: &Deployment) -> Vec<&LogEntry> {
    let of_sidecar = deployment.sidecar.iter().flat_map(Container::entries);
    let made = Mark::SteamLobbySet.last(deployment.server.entries()).and_then(|entry| entry.at);
    let since_made = of_sidecar.filter(|entry| made.is_some() && entry.at > made);
    deployment.server.entries().chain(since_made).collect()
}

fn no_new_lobby(seconds_since_asked: Option<i64>) -> Verdict {
    if seconds_since_asked.is_some_and(|seconds| seconds < LOBBY_SECONDS) {
        let cause = "Steam is back after an outage, and the server is making a new lobby";
        return Verdict::warn(cause, "Wait two minutes, then run smoke again.");
    }
    Verdict::fail(
        "the invite code leads to a Steam lobby that is gone: Steam dropped, and no new lobby was made after it",
        text!("Hand out the GOG code for now. {restart}", restart = RESTART),
        Restart::HelpsButLosesTheDay,
    )
}

/// The sidecar owns the Steam lobby, and holds its id only in memory.
fn forgotten_by_the_sidecar(facts: &Facts) -> Option<Verdict> {
    #[derive(Deserialize)]
    struct LobbyStatus {
        lobby_id: Option<String>,
        is_logged_in: bool,
    }
    let answer = facts.all(Service::Steam, "/steam/lobby/status").next_back()?;
    let status: LobbyStatus = answer.json().ok()?;
    (status.is_logged_in && status.lobby_id.is_none()).then(|| {
        Verdict::warn(
            "the sidecar holds no Steam lobby, as after its own restart, so the Steam code may lead nowhere",
            text!("Have somebody join with the Steam code. If that fails: {restart}", restart = RESTART),
        )
        .restart(Restart::HelpsButLosesTheDay)
        .evidence(["GET /steam/lobby/status: lobby_id is null"])
    })
}

fn wrong_app_id(server: &Container) -> Option<Verdict> {
    let entry = Mark::AppId.last(server.entries())?;
    let id =
        Mark::AppId.value(entry)?.trim().parse::<u32>().ok().filter(|id| *id != GAME_APP_ID)?;
    let verdict = Verdict::fail(
        text!(
            "Steam runs the server under app id {id}, not the game's, so every Steam join times out",
            id
        ),
        "Hand out the GOG code for now. See that /data/game/steam_appid.txt holds 413150, which a newer image writes: `docker compose pull && docker compose up -d`",
        Restart::DoesNotHelp,
    );
    Some(verdict.evidence([&entry.text]))
}

fn code_of_an_earlier_run(facts: &Facts) -> Option<Verdict> {
    let deployment = facts.deployment.as_ref()?;
    let older_by = deployment.server.started_at?.duration_since(deployment.invite_written?);
    let older_by = Some(older_by.as_secs()).filter(|seconds| *seconds > SLACK_SECONDS)?;
    let cause = "the invite code is that of an earlier run, and leads nowhere";
    let verdict = if facts.uptime().is_some_and(|uptime| uptime < LOBBY_SECONDS) {
        Verdict::warn(cause, "Wait two minutes for the new lobby, then read the code again.")
    } else {
        Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay)
    };
    let written =
        text!("/tmp/invite-code.txt was written {time} before the start", time = span(older_by));
    Some(verdict.evidence([written]))
}
