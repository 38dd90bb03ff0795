//! The switches that only the game server has. Each file declares one, and its seam.

pub(crate) mod at_boot;
mod output;
mod values;

pub use at_boot::*;

use crate::{game::Hold, server::Server, ws_faults::Incident};
use control::switches::{Freeze, MOD, Steam, SteamLobby};
use farm::{Command, Fault};
use runtime::{
    switch::{Declaration, Group, Switch},
    wire::Refuse,
};
use std::sync::Arc;

/// What needs a loaded farm.
const WORLD: Group = Group("world");
/// The night, and the files that it writes.
const SAVES: Group = Group("saves");
const WEBSOCKET: Group = Group("websocket");

runtime::switches! {
    on Arc<Server>:
    saving::Saving,
    slow_load::SlowLoad,
    snapshot_lag::SnapshotLag,
    abandoned_claim::AbandonedClaim,
    cabins_reverted::CabinsReverted,
    error_flood::ErrorFlood,
    galaxy::Galaxy,
    game_files::GameFiles,
    lost_farmhands::LostFarmhands,
    lost_save::LostSave,
    missing_font::MissingFont,
    mod_error::ModError,
    runaway_clock::RunawayClock,
    save_file::SaveFile,
    save_pointer::SavePointer,
    slow_night::SlowNight,
    stale_invite::StaleInvite,
    stale_lobby::StaleLobby,
    world_stuck::WorldStuck,
    ws_close::WsClose,
    ws_delay::WsDelay,
    ws_drop::WsDrop,
    ws_malformed::WsMalformed,
    ws_silence::WsSilence,
}

pub(crate) fn declared() -> Vec<&'static Declaration> {
    let shared =
        [Declaration::of::<Steam>(), Declaration::of::<SteamLobby>(), Declaration::of::<Freeze>()];
    [&shared, DECLARED, at_boot::DECLARED].concat()
}

pub(crate) fn attach(server: &Arc<Server>) {
    let frozen = server.clone();
    server.process.on_switch(move |fault: Option<&Freeze>| {
        frozen.game().hold(Hold::Freeze, fault.is_some());
    });
    let refusing = server.clone();
    server.process.on_switch(move |fault: Option<&Refuse>| {
        if fault.is_some() {
            refusing.ws_faults.cause(Incident::Drop(Refuse::ABOUT.cites));
        }
    });
    server.process.attach(SEAMS, server.clone());
}

fn inflict(server: &Server, fault: Fault) {
    server.game().tell(Command::Fault(fault));
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_listed_value_of_a_server_switch_parses_and_nonsense_is_refused() {
        let long = format!("say:{}", "x".repeat(5000));
        for switch in super::declared() {
            for value in switch.faults() {
                assert!(switch.read(value).unwrap().is_fault(), "{value}");
            }
            for value in ["", "on colour=red", "-\u{1b}[2J", "99999999999999999999", "say:", &long]
            {
                let refusal = switch.read(value).expect_err(switch.name).to_string();
                assert!(refusal.contains(switch.default), "{refusal}");
            }
        }
    }
}
