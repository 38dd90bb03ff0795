//! Can a friend join by address?

use serde_json::Value;

use crate::gather::views::{Health, Status};
use crate::gather::{Deployment, Facts, GamePort, SETTINGS};
use crate::judge::Restart::DoesNotHelp;
use crate::judge::{Judged, Verdict};
use crate::reach::{Failure, FailureKind, Greeting, Service};
use crate::text::{Text, text};

const TURN_ON: &str =
    "Set AllowIpConnections to true in server-settings.json, then restart the server.";

pub fn direct_join(facts: &Facts) -> Judged {
    let (asked, deployment) = (facts.game_port.as_ref(), facts.deployment.as_ref());
    let is_given = asked.is_some_and(|it| it.is_given);
    let is_wanted = facts.lan || is_given;
    let allowed = deployment.and_then(|it| it.file(SETTINGS)).and_then(allows_ip_connections);
    let is_answered = asked.is_some_and(|it| it.answer.is_ok());
    if allowed == Some(false) && !is_answered {
        let cause = "joining by address is turned off";
        return if is_wanted {
            Ok(Verdict::fail(cause, TURN_ON, DoesNotHelp))
        } else {
            Err(cause.into())
        };
    }
    // A tunnel may lead a given address to a port that is closed to all others.
    if !(is_given && is_answered)
        && (is_wanted || allowed == Some(true))
        && let Some((cause, fix)) = deployment.and_then(closed_port)
    {
        let verdict = if is_wanted {
            Verdict::fail(cause, fix, DoesNotHelp)
        } else {
            Verdict::warn(cause, fix)
        };
        return Ok(verdict);
    }
    match asked {
        Some(asked @ GamePort { answer: Ok(greeting), .. }) => {
            Ok(answered(facts, asked, greeting, allowed))
        }
        Some(asked @ GamePort { answer: Err(failure), .. }) => unanswered(facts, asked, failure),
        None if allowed == Some(true) && !is_wanted => Ok(Verdict::pass(
            "joining by address is on and its UDP port is published; --lan or --join-address would try it",
        ).partial()),
        None if facts.lan => Err("from here, the game's port needs --join-address".into()),
        None => Err("the game's port was not asked: that needs --lan or --join-address".into()),
    }
}

/// The cause and its fix.
fn closed_port(deployment: &Deployment) -> Option<(&'static str, &'static str)> {
    let server = &deployment.server;
    match server.game_port() {
        None if server.network_mode != "host" => Some((
            "nobody can join by address: port 24642 is not published for UDP",
            "Add \"24642:24642/udp\" to the server's ports, then run: `docker compose up -d`",
        )),
        Some(port) if port.is_on_loopback() && !server.is_disposable => Some((
            "UDP port 24642 is published only on the host's loopback (127.0.0.1), which no friend can reach",
            "Publish it as \"24642:24642/udp\", then run: `docker compose up -d`. If a tunnel leads there, pass its --join-address.",
        )),
        _ => None,
    }
}

fn answered(
    facts: &Facts,
    asked: &GamePort,
    greeting: &Greeting,
    allowed: Option<bool>,
) -> Verdict {
    let (port, version) = (asked.port, &greeting.version);
    let running = facts.status().ok().and_then(|status| status.game_version);
    if let Some(running) = running.filter(|it| !it.is_empty() && it != version) {
        return Verdict::warn(
            text!(
                "UDP port {port} answers as version {version}, but the server runs {running}",
                port,
                version,
                running
            ),
            "A game joins only its own version. See whether the address or a port forward leads to another server.",
        );
    }
    if allowed == Some(false) {
        return Verdict::warn(
            "the game's port answers, but joining by address is turned off in the settings, so a restart ends that",
            "Set AllowIpConnections to true in server-settings.json.",
        );
    }
    let limit =
        if asked.is_local { "; asked on the host itself, so no firewall was tried" } else { "" };
    Verdict::pass(text!(
        "the game answers on UDP port {port}, as version {version}{limit}",
        port,
        version,
        limit
    ))
}

fn unanswered(facts: &Facts, asked: &GamePort, failure: &Failure) -> Judged {
    let port = asked.port;
    let (cause, fix): (Text, Text) = match failure.kind {
        FailureKind::Unresolved => (
            "the name at which friends join does not resolve".into(),
            "Check the spelling of --join-address, and its DNS record.".into(),
        ),
        FailureKind::Malformed => (
            text!("what answers on UDP port {port} is not the game", port),
            "Check the port, and where the router or tunnel forwards it.".into(),
        ),
        _ if let Some(why) = why_silent(facts) => return Err(why.into()),
        _ => {
            let has_seen_settings =
                facts.deployment.as_ref().is_some_and(|it| it.file(SETTINGS).is_some());
            let setting = if has_seen_settings {
                "the server was not restarted since AllowIpConnections was set"
            } else {
                "AllowIpConnections is off"
            };
            (
                text!(
                    "the game does not answer on UDP port {port}: a firewall drops UDP, the address or a port forward is wrong, or {setting}",
                    port,
                    setting
                ),
                text!(
                    "Open and forward port {port} for UDP, not TCP: on the host, at its provider and in any router. This machine's own network may block UDP too.",
                    port
                ),
            )
        }
    };
    let verdict = if asked.is_given {
        Verdict::fail(cause, fix, DoesNotHelp)
    } else {
        Verdict::warn(
            cause,
            text!(
                "{fix} If friends use another address than the target's, pass --join-address.",
                fix
            ),
        )
    };
    Ok(verdict.evidence([failure]))
}

/// The game's own thread answers, and only while it hosts a farm.
fn why_silent(facts: &Facts) -> Option<&'static str> {
    let all = |path| facts.all(Service::Server, path);
    let statuses: Vec<Status> = all("/status").filter_map(|it| it.json().ok()).collect();
    let mut healths = all("/health").filter_map(|it| it.json::<Health>().ok());
    if statuses.iter().any(|status| !status.is_online) {
        Some("the game's port is silent, as it is until a farm has loaded")
    } else if statuses.iter().any(|status| status.world.is_night_in_progress())
        || healths.any(|health| health.is_frozen || health.game_available == Some(false))
    {
        Some("the game's port is silent, as it is during a night's save or a freeze")
    } else {
        None
    }
}

/// The server reads its settings with comments, and in any letter case.
fn allows_ip_connections(settings: &str) -> Option<bool> {
    let settings: Value = jsonc_parser::parse_to_serde_value(settings, &Default::default()).ok()?;
    let field = |object: &Value, name: &str| {
        let mut fields = object.as_object()?.iter();
        fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.clone())
    };
    let allowed = field(&settings, "Server").and_then(|it| field(&it, "AllowIpConnections"));
    Some(allowed.is_some_and(|it| it.to_string().trim_matches('"').eq_ignore_ascii_case("true")))
}
