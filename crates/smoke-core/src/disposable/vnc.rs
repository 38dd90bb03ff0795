//! Where a disposable deployment can be watched, and whether that takes the password.

use super::containers::{Rig, Side, VNC_PORT};
use super::steps::{DO_NOT_DEPLOY, INTERRUPTED};
use crate::judge::{Judged, Restart, Verdict};
use crate::reach::rfb::Login;
use crate::reach::{Budget, Failure, Service};
use crate::text::{Text, text};

/// The port on the host's loopback. Docker picks another at each start.
pub async fn port(rig: &Rig<'_>, side: Side, budget: &Budget) -> Result<u16, Failure> {
    let container = rig.inspect(side, budget).await?;
    let port = container.port(VNC_PORT).map(|port| port.published);
    port.ok_or_else(|| Failure::other("port 5800 is not published"))
}

pub fn address(rig: &Rig<'_>, port: u16) -> String {
    let tunnel = format!(" on the host (ssh -L {port}:127.0.0.1:{port} leads there)");
    format!("http://127.0.0.1:{port}{}", if rig.host.is_remote() { &tunnel } else { "" })
}

/// The password itself is never shown.
pub fn password_command(rig: &Rig<'_>, side: Side) -> String {
    format!("{} exec {} printenv VNC_PASSWORD", rig.docker_command(), rig.maker.name(side.name()))
}

pub async fn announce(rig: &Rig<'_>, side: Side, budget: &Budget) {
    if let Ok(port) = port(rig, side, budget).await {
        let (address, command) = (address(rig, port), password_command(rig, side));
        let line = format!("the {}'s VNC is at {address}; its password: {command}", side.name());
        rig.visit.shared.events.announce("vnc_ready", &rig.visit.label, line);
    }
}

pub async fn check(rig: &Rig<'_>, budget: &Budget) -> Judged {
    let port = port(rig, Side::Server, budget).await?;
    let page = budget.step(rig.host.published(Service::Server, None, port)).await?;
    let login = budget.step(page.log_in_to_vnc(&rig.secrets.vnc)).await;
    if budget.is_interrupted() {
        return Err(INTERRUPTED.into());
    }
    let at = Text::own(address(rig, port));
    let fail = |cause| Verdict::fail(cause, DO_NOT_DEPLOY, Restart::DoesNotHelp);
    let unknown = || {
        let cause = text!("whether VNC at {at} asks for the password could not be told", at);
        Verdict::warn(cause, "Try it in a browser before you publish port 5800.")
    };
    Ok(match login {
        Ok(Login::Asked) => {
            Verdict::pass(text!("VNC at {at} asked for the password, and took it", at))
        }
        Ok(Login::NotAsked) => fail("VNC lets anybody in, though VNC_PASSWORD is set"),
        Ok(Login::PasswordRefused) => fail("VNC refuses the password in VNC_PASSWORD"),
        Ok(Login::Foreign(types)) => {
            unknown().evidence([format!("it offers only the security types {types:?}")])
        }
        Err(failure) => unknown().evidence([failure]),
    })
}
