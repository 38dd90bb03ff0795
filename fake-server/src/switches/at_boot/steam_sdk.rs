use super::BOOT;
use crate::{
    GAME_DIR,
    server::Server,
    switches::output::{self, Entry, When},
};
use farm::Level;
use runtime::{
    Process, cite,
    switch::{About, Kind, Switch},
};
use std::sync::Arc;

const ERRORS_A_SECOND: u32 = 10;

/// Whether the game volume has the Steamworks SDK.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamSdk {
    /// It was never downloaded. The farm runs without a Steam code, and the log fills with one error.
    Missing,
}

impl Switch for SteamSdk {
    const ABOUT: About = About {
        name: "steam-sdk",
        default: "present",
        group: BOOT,
        kind: Kind::Cause,
        effect: "The game volume has no steamclient.so. The farm runs with a GOG code and without \
                 a Steam code, and the log fills with one error. Changing the switch restarts the \
                 server.",
        cites: cite!("fault.missing-sdk", "fault.missing-sdk-keeps-gog-code"),
    };
    const CHOICES: &[(&str, Self)] = &[("missing", Self::Missing)];
    const RESTARTS: bool = true;
}

/// The start script's part.
pub(crate) fn link(process: &Process) {
    if process.switch::<SteamSdk>().is_some() {
        process.log(format!(
            "Steam SDK not found at {GAME_DIR}/.steam-sdk/linux64/steamclient.so, skipping SDK setup"
        ));
    }
}

/// The mod's part.
pub(crate) fn fail_to_initialise(server: &Arc<Server>) {
    server.log.line(Level::Error, SteamSdk::ABOUT.cites, "GameServer.Init() failed");
    let text = "System.InvalidOperationException: Callback dispatcher is not initialized.";
    let flood = When::TimesASecond(ERRORS_A_SECOND);
    output::print(server, &SteamSdk::ABOUT, flood, vec![Entry::error("game", text)]);
}
