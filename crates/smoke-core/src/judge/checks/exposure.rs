//! Can strangers take over the server?

use std::net::IpAddr;

use super::containers::VNC_PORTS;
use crate::gather::{Container, Facts};
use crate::judge::{Judged, Verdict};
use crate::text::{Text, text};

pub fn exposure(facts: &Facts) -> Judged {
    let server = &facts.deployment()?.server;
    // The start script sees a variable wherever it came from, Docker's secrets included.
    let script_missed = |name| server.last_entry_with(&format!("{name} is not set")).is_some();
    let has_secrets = server.mounts.iter().any(|it| it.destination.starts_with("/run/secrets"));
    let is_keyless = server.is_api_enabled() && (!facts.has_key || script_missed("API_KEY"));
    let may_lack_one = server.variable("ALLOW_INSECURE_SETUP") == Some("true") && !has_secrets;
    let is_passwordless = server.variable("VNC_PASSWORD").is_none()
        && (may_lack_one || script_missed("VNC_PASSWORD"));

    let api = open_port(server, &format!("{}/tcp", server.api_port())).filter(|_| is_keyless);
    if api.is_some() {
        // An answer without a key is the proof that none is needed.
        facts.require("/settings", &["game"])?;
    }
    let vnc = VNC_PORTS.iter().find_map(|it| open_port(server, it)).filter(|_| is_passwordless);
    let (open, settings): (Vec<_>, Vec<_>) = [
        api.map(|port| (text!("the API on port {port} has no key", port), "API_KEY")),
        vnc.map(|port| (text!("VNC on port {port} has no password", port), "VNC_PASSWORD")),
    ]
    .into_iter()
    .flatten()
    .unzip();
    if open.is_empty() {
        return Ok(Verdict::pass("no port without a key or password is published to the world"));
    }
    let (open, settings) = (Text::join(open, " and "), Text::join(settings, " and "));
    Ok(Verdict::warn(
        text!(
            "{open}: unless a firewall before the host stops them, strangers can control the game",
            open
        ),
        text!(
            "Set {settings} in .env, or publish on 127.0.0.1 only; Docker's ports bypass ufw. When nobody is playing, run: `docker compose up -d`",
            settings
        ),
    ))
}

/// The host's port that leads to `inside`, if it is not bound to a private address.
fn open_port(server: &Container, inside: &str) -> Option<u16> {
    let mut ports = server.ports.iter().filter(|port| port.inside == inside);
    ports.find(|port| !port.bound_to.is_some_and(is_private)).map(|port| port.published)
}

fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(it) => {
            // 100.64.0.0/10, which VPNs such as Tailscale use.
            let is_shared = matches!(it.octets(), [100, 64..128, ..]);
            it.is_loopback() || it.is_private() || it.is_link_local() || is_shared
        }
        IpAddr::V6(it) => it.is_loopback() || it.is_unique_local() || it.is_unicast_link_local(),
    }
}
