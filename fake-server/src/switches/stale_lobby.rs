use super::{WORLD, inflict};
use crate::{
    server::Server,
    steam::{self, galaxy},
};
use farm::{Fault, Level, Platform};
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};
use std::sync::Arc;

/// After an outage, the invite code leads to a lobby that is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaleLobby {
    /// Joins through Steam fail.
    Steam,
    /// Joins through Galaxy fail, as all of the test client's do.
    Galaxy,
}

impl Switch for StaleLobby {
    const ABOUT: About = About {
        name: "stale-lobby",
        default: "off",
        group: WORLD,
        kind: Kind::Symptom,
        effect: "The log shows a short outage, after which this platform's lobby is not made \
                 again. The invite codes stay as they were, but joins through that platform fail. \
                 The test client joins through Galaxy, whichever code it is given. `off` causes a \
                 second outage, after which the lobby is back.",
        cites: cite!("fault.stale-lobby"),
    };
    const CHOICES: &[(&str, Self)] = &[("steam", Self::Steam), ("galaxy", Self::Galaxy)];
}

/// Each flip is an outage, after which all but the dead lobby comes back.
pub(super) fn seam(server: &Arc<Server>, fault: Option<&StaleLobby>) {
    let dead = fault.map(|fault| match fault {
        StaleLobby::Steam => Platform::Steam,
        StaleLobby::Galaxy => Platform::Galaxy,
    });
    let was_dead = server.game().farm.faults().dead_lobby();
    inflict(server, Fault::DeadLobby(dead));
    let say = |level, text: &str| server.log.line(level, StaleLobby::ABOUT.cites, text);
    say(Level::Warn, "Disconnected from Steam servers: k_EResultNoConnection");
    // With Steam out of reach, the real reconnect is still to come.
    let is_connected = server.game().grants().server_id.is_some();
    if !is_connected && dead.is_none() {
        return;
    }
    say(Level::Info, "Connected to Steam servers!");
    let lobby = server.game().grants().steam_lobby.filter(|_| dead != Some(Platform::Steam));
    if let Some(lobby) = lobby {
        say(Level::Info, &format!("Steam lobby created via HTTP: {lobby}"));
    }
    if galaxy::is_lobby_dead(server) {
        return galaxy::fail_to_sign_in_again(server);
    }
    if was_dead == Some(Platform::Galaxy) {
        galaxy::sign_in_again(server);
    } else {
        steam::skip_relogin(server, "reconnect");
    }
    if lobby.is_some() {
        server.game().stamp_galaxy_lobby();
    }
}
