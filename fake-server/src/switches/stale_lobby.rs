//! After an outage, the invite code leads to a lobby that is gone.

use super::{
    inflict,
    output::{Entry, Output, When},
};
use crate::server::Server;
use fake_kit::{Switch, cite};
use farm::{Fault, Level, Platform};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "stale-lobby",
    values: &["off", "steam", "galaxy"],
    default: "off",
    parser: None,
    effect: "The log shows a short outage, after which this platform's lobby is not made again. The invite \
             codes stay as they were, and joins through that platform fail. The test client joins through \
             Galaxy, whichever code it is given.",
    cites: cite!("fault.stale-lobby"),
};

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    let dead = [Platform::Steam, Platform::Galaxy].into_iter().find(|it| it.key() == value);
    inflict(server, Fault::DeadLobby(dead));
    let mut entries = vec![
        Entry::of_the_mod(Level::Warn, "Disconnected from Steam servers: k_EResultNoConnection"),
        Entry::of_the_mod(Level::Info, "Connected to Steam servers!"),
    ];
    if dead? == Platform::Galaxy {
        let lobby = server.game().grants().steam_lobby;
        let created = lobby.map(|lobby| format!("Steam lobby created via HTTP: {lobby}"));
        entries.extend(created.map(|text| Entry::of_the_mod(Level::Info, text)));
    }
    Some(Output { entries, when: When::Once })
}
