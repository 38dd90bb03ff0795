//! GOG Galaxy fails while Steam works.

use super::output::{Entry, Output, When};
use crate::server::Server;
use fake_kit::{Switch, cite};
use farm::Level;
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "galaxy",
    values: &["on", "off", "no-library"],
    default: "on",
    parser: None,
    effect: "Both invite codes come from Galaxy's lobby, so they vanish while Steam stays connected. off: the \
             sign-in is lost. no-library: Galaxy's library does not load, as under a sidecar that is older \
             than the server. The same codes return with on.",
    cites: cite!("fault.galaxy-down"),
};

const NO_LIBRARY: &str = "Error initializing the Galaxy API.
System.DllNotFoundException: Unable to load shared library 'GalaxyCSharpGlue' or one of its dependencies.";

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    server.game().change_grants(|grants| grants.galaxy_down = value != "on");
    let entry = match value {
        "off" => {
            Entry::of_the_mod(Level::Warn, "Galaxy auth lost (GameServer mode), invocation #1")
        }
        "no-library" => Entry::error("game", NO_LIBRARY),
        _ => return None,
    };
    Some(entry.printed(When::Once))
}
