//! The Steamworks SDK was never downloaded.

use super::output::{Entry, Printer, When};
use crate::{GAME_DIR, server::Server};
use farm::Level;
use runtime::{Process, Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "steam-sdk",
    values: &["present", "missing"],
    default: "present",
    parser: None,
    effect: "The game volume has no steamclient.so. The farm runs with a GOG code and without a Steam code, \
             and the log fills with one error. A flip restarts the server.",
    cites: cite!("fault.missing-sdk"),
};

const ERRORS_A_SECOND: u32 = 10;

pub fn is_missing(process: &Process) -> bool {
    process.container().switch_value(&SWITCH) == "missing"
}

/// The start script's part.
pub fn link(process: &Process) {
    if is_missing(process) {
        process.log(format!(
            "Steam SDK not found at {GAME_DIR}/.steam-sdk/linux64/steamclient.so, skipping SDK setup"
        ));
    }
}

/// The mod's part. The errors go on for as long as the result is kept.
pub fn fail_to_initialise(server: &Arc<Server>) -> impl Send + use<> {
    server.log.line(Level::Error, SWITCH.cites, "GameServer.Init() failed");
    let text = "System.InvalidOperationException: Callback dispatcher is not initialized.";
    let printer = Printer::default();
    let flood = Entry::error("game", text).printed(When::TimesASecond(ERRORS_A_SECOND));
    printer.print(server, SWITCH.cites, flood);
    printer
}
