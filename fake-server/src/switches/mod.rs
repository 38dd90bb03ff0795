//! The switches that only the game server has. Each file declares one, and its seam.

mod abandoned_claim;
pub(crate) mod boot_obstacles;
mod cabins_reverted;
mod error_flood;
mod galaxy;
mod game_files;
mod lost_farmhands;
mod lost_save;
mod missing_font;
mod mod_error;
pub(crate) mod mod_version;
mod output;
mod runaway_clock;
pub(crate) mod save_file;
pub(crate) mod save_pointer;
mod slow_night;
mod stale_invite;
mod stale_lobby;
pub(crate) mod steam_sdk;
mod timing;
mod value;
mod world_stuck;

pub use timing::{BOOT, SAVING, SLOW_LOAD, SNAPSHOT_LAG};

use crate::server::Server;
use control::switches::{FREEZE, STEAM, STEAM_LOBBY};
use farm::{Command, Fault};
use output::Output;
use runtime::{Process, Switch};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

/// Gives a running server a switch's value, and returns what it prints for as long as that holds.
type Seam = fn(&Arc<Server>, &str) -> Option<Output>;

static WHILE_RUNNING: &[(&Switch, Seam)] = &[
    (&abandoned_claim::SWITCH, abandoned_claim::seam),
    (&cabins_reverted::SWITCH, cabins_reverted::seam),
    (&error_flood::SWITCH, error_flood::seam),
    (&galaxy::SWITCH, galaxy::seam),
    (&game_files::SWITCH, game_files::seam),
    (&lost_farmhands::SWITCH, lost_farmhands::seam),
    (&lost_save::SWITCH, lost_save::seam),
    (&missing_font::SWITCH, missing_font::seam),
    (&mod_error::SWITCH, mod_error::seam),
    (&runaway_clock::SWITCH, runaway_clock::seam),
    (&save_file::SWITCH, save_file::seam),
    (&save_pointer::SWITCH, save_pointer::seam),
    (&slow_night::SWITCH, slow_night::seam),
    (&stale_invite::SWITCH, stale_invite::seam),
    (&stale_lobby::SWITCH, stale_lobby::seam),
    (&world_stuck::SWITCH, world_stuck::seam),
];

/// The boot reads these, so a flip starts the container anew.
static AT_BOOT: &[&Switch] = &[
    &boot_obstacles::crash::SWITCH,
    &boot_obstacles::game_update::SWITCH,
    &boot_obstacles::hang::SWITCH,
    &boot_obstacles::slow::SWITCH,
    &mod_version::SWITCH,
    &steam_sdk::SWITCH,
];

/// The game has loaded, or failed to load, what these damage. So their cure includes a restart.
static CURED_BY_A_RESTART: [&Switch; 2] = [&game_files::SWITCH, &mod_error::SWITCH];

pub(crate) fn all() -> Vec<&'static Switch> {
    let while_running = WHILE_RUNNING.iter().map(|(switch, _)| *switch);
    let others = [&STEAM, &STEAM_LOBBY, &FREEZE, &BOOT, &SAVING, &SLOW_LOAD, &SNAPSHOT_LAG];
    others.into_iter().chain(while_running).chain(AT_BOOT.iter().copied()).collect()
}

/// Must come before the boot reads any file.
pub(crate) fn attach_to_boot(process: &Process) {
    process.files().drop_disguises();
    for switch in AT_BOOT {
        let (container, attached) = (process.container().clone(), AtomicBool::new(false));
        process.on_switch(switch, move |_| {
            if attached.swap(true, Relaxed) {
                container.start_anew();
            }
        });
    }
}

pub(crate) fn attach_to_game(server: &Arc<Server>) {
    for &(switch, seam) in WHILE_RUNNING {
        let (affected, attached) = (server.clone(), AtomicBool::new(false));
        let printer = output::Printer::default();
        server.process.on_switch(switch, move |value| {
            let (is_a_flip, is_on) = (attached.swap(true, Relaxed), value != switch.default);
            if is_a_flip && !is_on && CURED_BY_A_RESTART.iter().any(|it| it.name == switch.name) {
                return affected.process.container().start_anew();
            }
            // A boot without faults adds no command to the record.
            if is_a_flip || is_on {
                printer.stop();
                if let Some(output) = seam(&affected, value) {
                    printer.print(&affected, switch.cites, output);
                }
            }
        });
    }
}

fn inflict(server: &Server, fault: Fault) {
    server.game().tell(Command::Fault(fault));
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_listed_value_of_a_server_switch_parses_and_nonsense_is_refused() {
        let long = format!("say:{}", "x".repeat(5000));
        for switch in super::all() {
            for value in switch.values.iter().filter(|value| **value != switch.default) {
                assert_eq!(switch.parser.map_or(Ok(()), |parse| parse(value)), Ok(()), "{value}");
            }
            for value in ["", "on colour=red", "-\u{1b}[2J", "99999999999999999999", "say:", &long]
            {
                let refusal = switch.check(value).expect_err(switch.name).to_string();
                assert!(refusal.contains(switch.default), "{refusal}");
            }
        }
    }
}
