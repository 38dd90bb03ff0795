//! After an outage, the invite code leads to a lobby that is gone.

use super::{inflict, output::Output};
use crate::{
    server::Server,
    steam::{self, galaxy},
};
use farm::{Fault, Level, Platform};
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "stale-lobby",
    values: &["off", "steam", "galaxy"],
    default: "off",
    parser: None,
    effect: "The log shows a short outage, after which this platform's lobby is not made again. The invite \
             codes stay as they were, and joins through that platform fail. The test client joins through \
             Galaxy, whichever code it is given. \
             off is a second outage, after which it is.",
    cites: cite!("fault.stale-lobby"),
};

/// Each flip is an outage, after which all but the dead lobby comes back.
pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    let dead = [Platform::Steam, Platform::Galaxy].into_iter().find(|it| it.key() == value);
    let was_dead = server.game().farm.faults.dead_lobby();
    inflict(server, Fault::DeadLobby(dead));
    let say = |level, text: &str| server.log.line(level, SWITCH.cites, text);
    say(Level::Warn, "Disconnected from Steam servers: k_EResultNoConnection");
    // With Steam out of reach, the real reconnect is still to come.
    let is_connected = server.game().grants().server_id.is_some();
    if !is_connected && dead.is_none() {
        return None;
    }
    say(Level::Info, "Connected to Steam servers!");
    let lobby = server.game().grants().steam_lobby.filter(|_| dead != Some(Platform::Steam));
    if let Some(lobby) = lobby {
        say(Level::Info, &format!("Steam lobby created via HTTP: {lobby}"));
    }
    if galaxy::is_lobby_dead(server) {
        galaxy::fail_to_sign_in_again(server);
        return None;
    }
    if was_dead == Some(Platform::Galaxy) {
        galaxy::sign_in_again(server);
    } else {
        steam::skip_relogin(server, "reconnect");
    }
    if lobby.is_some() {
        server.game().stamp_galaxy_lobby();
    }
    None
}
