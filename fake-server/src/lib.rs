//! A fake of JunimoServer's game server: HTTP, WebSocket, console, log, files and game link over a [`farm::Farm`].

mod api;
mod api_key;
mod boot;
mod builds;
mod controls;
mod discovery;
mod environment;
mod first_farm;
mod frames;
mod game;
mod json;
mod link;
mod log;
mod origin;
mod picture;
mod saves;
mod schema;
mod server;
mod shapes;
mod sidecar;
mod steam;
pub mod switches;
mod ws_faults;

pub use first_farm::FirstFarm;

use runtime::{Program, Service};
use std::path::PathBuf;

pub const GAME_DIR: &str = "/data/game";
pub const SAVES_DIR: &str = "/config/xdg/config/StardewValley";
pub const SETTINGS_DIR: &str = "/data/settings";
/// Where the settings file is unless `SETTINGS_PATH` names another place.
pub const SETTINGS_FILE: &str = "/data/settings/server-settings.json";
/// The sidecar writes it once the game is downloaded. The server waits for it if [`GAME_DIR`] is mounted and ours.
pub const DOWNLOAD_MARKER: &str = "/data/game/.download-manifest-413150";
pub const INVITE_CODE_FILE: &str = "/tmp/invite-code.txt";
pub const COMMANDS_FILE: &str = "/tmp/server-commands";

const SMAPI_VERSION: &str = "4.5.2";

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The farm to make if there is no save to load.
    pub start: farm::Start,
    /// A file on this machine that gets every command of the current run.
    pub record: Option<PathBuf>,
}

/// The server takes a [`runtime::PortRole::Api`] port, and a [`runtime::PortRole::Game`] port for clients.
pub fn program(options: Options) -> Program {
    let Options { start, record } = options;
    let origin = origin::Origin::new(start);
    let record = record.map(game::record::RecordFile::new);
    Program {
        service: Service::Server,
        switches: switches::declared(),
        secret_variables: control::SECRET_VARIABLES,
        routes: api::route_docs,
        boot: Box::new(move |process| boot::boot(process, &origin, record.as_ref())),
    }
}
