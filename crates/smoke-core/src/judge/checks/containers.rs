//! Does the server's container run, and stay running?

use super::last_words::{how_it_ended, last_lines, never_started, why_it_ended};
use crate::gather::{Container, Facts, Port};

use crate::judge::{Judged, Restart, Verdict, span};
use crate::text::{Text, text};

const MORE_MEMORY: &str = "Give the host more memory or swap, or raise the container's limit. Then run: `docker compose up -d`";
const READ_THE_LOG: &str =
    "Mend what the last lines say; see more with: `docker compose logs server`";
/// A container that has restarted this often and is again this young is in a loop.
const LOOP: (i64, i64) = (3, 60);
pub(super) const VNC_PORTS: [&str; 2] = ["5800/tcp", "5900/tcp"];
const RECENT_SECONDS: i64 = 24 * 3600;

pub fn container(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let server = &deployment.server;
    if server.is_running() {
        let uptime = facts.uptime().map_or(Text::from("an unknown time"), span);
        return Ok(Verdict::pass(text!(
            "{name} has been running for {uptime}",
            name = &server.name,
            uptime
        )));
    }
    let architecture = facts.machine.as_ref().map_or("", |it| &it.architecture);
    let is_arm = architecture.starts_with("arm") || architecture.starts_with("aarch");
    let code = server.exit_code;
    // An emulator can run the image on ARM, until somebody stops it.
    let was_stopped = matches!(code, 0 | 137 | 143) && server.state != "restarting";
    Ok(if server.state == "paused" {
        let fix = "Run: `docker compose unpause server`";
        Verdict::fail("the server's container is paused", fix, Restart::LosesData)
    } else if let Some(refused) = never_started(facts, server, "the server") {
        refused
    } else if server.out_of_memory {
        Verdict::fail("the server ran out of memory and was killed", MORE_MEMORY, Restart::Helps)
    } else if is_arm && !was_stopped && deployment.image_architecture.as_deref() == Some("amd64") {
        let cause = "the image is built for amd64, and this host is ARM";
        Verdict::fail(cause, "Move the server to an x86-64 host.", Restart::DoesNotHelp)
    } else if let Some(known) = why_it_ended(facts, server) {
        known
    } else if server.state == "restarting" {
        crash_loop(server)
    } else if was_stopped {
        let cause = text!(
            "the server's container is stopped ({state}, exit {code})",
            state = &server.state,
            code
        );
        Verdict::fail(cause, "Run: `docker compose up -d`", Restart::Helps)
    } else {
        Verdict::fail(
            text!("the server crashed with exit {code}{how}", code, how = how_it_ended(server)),
            READ_THE_LOG,
            Restart::Helps,
        )
        .evidence(last_lines(server))
    })
}

pub fn restarts(facts: &Facts) -> Judged {
    let server = &facts.deployment()?.server;
    let (count, uptime) =
        (server.restart_count, facts.uptime().ok_or("Docker gives no time of its start")?);
    let is_online = facts.status().is_ok_and(|status| status.is_online);
    Ok(if count >= LOOP.0 && uptime < LOOP.1 && !is_online {
        why_it_ended(facts, server).unwrap_or_else(|| crash_loop(server))
    } else if server.out_of_memory {
        Verdict::warn("a process in the container was killed for lack of memory", MORE_MEMORY)
    } else if count > 0 && uptime < RECENT_SECONDS {
        let cause = text!(
            "the server restarted by itself {time} ago ({count} in all)",
            time = span(uptime),
            count
        );
        Verdict::warn(
            cause,
            "Look for the cause before the last start: `docker compose logs server`",
        )
    } else {
        Verdict::pass(text!("no recent restart or memory kill (restart count {count})", count))
    })
}

fn crash_loop(server: &Container) -> Verdict {
    let cause = text!(
        "the server is in a crash loop: {count} restarts{how}",
        count = server.restart_count,
        how = how_it_ended(server)
    );
    Verdict::fail(cause, READ_THE_LOG, Restart::DoesNotHelp).evidence(last_lines(server))
}

pub fn api_port(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    // Each verdict below says that the API answers.
    facts.health()?;
    let (server, port) = (&deployment.server, deployment.server.api_port());
    let is_for_the_api =
        |it: &&Port| it.inside.ends_with("/tcp") && !VNC_PORTS.contains(&&*it.inside);
    Ok(match (server.port(&format!("{port}/tcp")), &deployment.published_port) {
        (Some(mapped), Some(Ok(()))) => Verdict::pass(text!(
            "the API answers on the host's port {port}",
            port = mapped.published
        )),
        (Some(mapped), Some(Err(why))) => Verdict::warn(
            text!(
                "the API answers inside, but not on the host's port {port}",
                port = mapped.published
            ),
            "Check the host's firewall, and whether sshd allows TCP forwarding.",
        )
        .evidence([why]),
        (Some(_), None) => return Err("the host's ports cannot be reached from here".into()),
        (None, _) if let Some(Port { inside, .. }) = server.ports.iter().find(is_for_the_api) => {
            Verdict::warn(
                text!(
                    "the API listens on {port}, but the published port leads to {inside}: panels and bots cannot reach it",
                    port,
                    inside
                ),
                "In docker-compose.yml, make the right side of the port mapping equal the container's API_PORT.",
            )
        }
        (None, _) => Verdict::pass("the API answers inside, and no port is published for it"),
    })
}
