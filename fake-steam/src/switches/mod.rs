//! The sidecar's switches. Each changes the conditions of the modelled Steam, and nothing else.

mod displaced;
mod download;
mod guard;
mod licence;
mod lobby;
mod login;
mod network;
mod sign_in;
mod ticket;
mod token;

use crate::steam::{Conditions, Steam};
use control::switches::{STEAM, STEAM_LOBBY};
use runtime::{Process, Switch};
use std::sync::Arc;

type Apply = fn(&str, &Steam, &mut Conditions);

static ALL: [(&Switch, Apply); 11] = [
    (&STEAM, |value, _, conditions| conditions.down = value == "off"),
    (&displaced::SWITCH, displaced::apply),
    (&download::SWITCH, download::apply),
    (&guard::SWITCH, guard::apply),
    (&licence::SWITCH, licence::apply),
    (&STEAM_LOBBY, lobby::apply),
    (&login::SWITCH, login::apply),
    (&network::SWITCH, network::apply),
    (&sign_in::SWITCH, sign_in::apply),
    (&ticket::SWITCH, ticket::apply),
    (&token::SWITCH, token::apply),
];

pub fn declared() -> Vec<&'static Switch> {
    ALL.iter().map(|&(switch, _)| switch).collect()
}

pub fn attach(process: &Process, steam: &Arc<Steam>) {
    for &(switch, apply) in &ALL {
        let steam = steam.clone();
        process.on_switch(switch, move |value| {
            steam.change(|conditions| apply(value, &steam, conditions))
        });
    }
}

fn check_duration(value: &str) -> Result<(), String> {
    runtime::parse_duration(value).map(drop).map_err(|error| error.to_string())
}
