//! Can a friend join now, and by which route?

use crate::gather::Facts;
use crate::judge::signatures::SETUP;
use crate::judge::{Judged, Restart, Verdict};
use crate::text::text;

const GALAXY_LOST: [&str; 4] =
    ["Galaxy auth lost", "Galaxy auth failure", "GalaxySDK auth", "Galaxy lobby creation failed"];
/// How long a later build may say "starting" before that means "never".
pub(super) const LOBBY_SECONDS: i64 = 120;

pub fn invite_code(facts: &Facts) -> Judged {
    if facts.lan {
        return Err("players join by address, so no invite code is expected".into());
    }
    let joining = facts.status()?.joining;
    let has_steam = joining.has_steam_code();
    let is_young = facts.uptime().is_some_and(|uptime| uptime < LOBBY_SECONDS);
    let no_sidecar =
        facts.deployment().is_ok_and(|it| it.server.variable("STEAM_AUTH_URL").is_none());
    let server = facts.deployment.as_ref().map(|deployment| &deployment.server);
    let galaxy_lost = server.and_then(|server| {
        let mut since_code = server.entries_after("invite code generated");
        since_code.find(|line| GALAXY_LOST.iter().any(|text| line.text.contains(text)))
    });
    let state = joining.connection_status_code.as_deref();
    let is_signed_in = matches!(joining.auth_readiness.as_deref(), Some("ok" | "expiring"));
    let wait = |cause| Verdict::warn(cause, "Wait a minute, then run smoke again.");
    let verdict = match state {
        Some("ready") | None if has_steam => {
            Verdict::pass("there is an invite code for Steam and GOG; joining was not tried")
        }
        None if joining.has_gog_code() => Verdict::warn(
            "only the GOG invite code exists: the Steam lobby was not created",
            "Hand out the GOG code for now. The cause is in: `docker compose logs steam-auth`",
        ),
        Some("steamRelayPending") => wait("the invite code works for GOG, but not yet for Steam"),
        Some("reconnecting") => Verdict::warn(
            if has_steam {
                "the server is reconnecting to Steam or GOG: the invite code may not work"
            } else {
                "there is no invite code while the server is reconnecting to GOG"
            },
            "Run smoke again in a minute. If it lasts, run: `docker compose restart server`",
        )
        .restart(Restart::HelpsButLosesTheDay),
        Some("starting") if is_young => wait("the invite code is still being made"),
        Some(_) if has_steam => {
            wait("there is an invite code, in a state that smoke does not know")
        }
        _ if no_sidecar || state == Some("inviteUnavailable") => Verdict::fail(
            "there is no invite code: the server is not set up for Steam",
            "Set STEAM_AUTH_URL. If friends join by address, pass --lan.",
            Restart::DoesNotHelp,
        ),
        _ if let Some(line) = galaxy_lost => Verdict::fail(
            "there is no invite code: the sign-in to GOG Galaxy, which makes both codes, is lost",
            "Run smoke again in a minute, as it may come back. If not, run: `docker compose restart server`",
            Restart::HelpsButLosesTheDay,
        )
        .evidence([&line.text]),
        Some("steamSessionDown") => Verdict::fail(
            "there is no invite code: the server cannot reach Steam",
            "Unless it has just started, check that Steam is up and that the host can reach it.",
            Restart::DoesNotHelp,
        ),
        Some("starting") if is_signed_in => Verdict::fail(
            "there is no invite code: Steam is signed in, but there is no GOG Galaxy lobby",
            "If it started in the last two minutes, wait. If not, read why: `docker compose logs server`",
            Restart::HelpsButLosesTheDay,
        ),
        _ if facts.deployment.is_some() => Verdict::fail(
            "there is no invite code: the server got no lobby from Steam when it started",
            "If it started in the last minute, wait. If not, run: `docker compose restart server`",
            Restart::HelpsButLosesTheDay,
        ),
        _ => Verdict::fail(
            "there is no invite code: Steam is out of reach, or the sidecar is not logged in",
            text!(
                "Unless it has just started or is LAN only (--lan), run: {SETUP}, then restart the server: `docker compose restart server`",
                SETUP
            ),
            Restart::DoesNotHelp,
        ),
    };
    let seen = state.filter(|state| *state != "ready");
    Ok(verdict.evidence(seen.map(|state| format!("GET /status: connectionStatusCode is {state}"))))
}
