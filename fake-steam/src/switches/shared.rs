//! The sidecar's seams for the switches that other fakes have too.

use crate::steam::{Lobbies, Steam};
use control::switches::{self, SteamLobby};
use runtime::{Process, switch::Declaration};
use std::sync::Arc;

pub(super) static DECLARED: &[&Declaration] =
    &[Declaration::of::<switches::Steam>(), Declaration::of::<SteamLobby>()];

pub(super) fn attach(process: &Process, steam: &Arc<Steam>) {
    let (reached, lobbies) = (steam.clone(), steam.clone());
    process.on_switch(move |fault: Option<&switches::Steam>| {
        reached.change(|conditions| conditions.down = fault.is_some());
    });
    process.on_switch(move |fault| lobby_seam(&lobbies, fault));
}

fn lobby_seam(steam: &Steam, fault: Option<&SteamLobby>) {
    let lobbies = match fault {
        None => Lobbies::Granted,
        Some(SteamLobby::CreateRefused) => Lobbies::CreateRefused,
        Some(SteamLobby::UpdateRefused) => Lobbies::UpdateRefused,
        Some(SteamLobby::Lost) => Lobbies::LostBelow(steam.next_lobby_id()),
        Some(SteamLobby::NoMatch) => Lobbies::LostBelow(u64::MAX),
    };
    steam.change(|conditions| conditions.lobbies = lobbies);
}
