//! GOG Galaxy fails while Steam works.

use super::output::{Entry, Output, When};
use crate::{game::GalaxyFault, server::Server, steam::galaxy};
use farm::Level;
use runtime::{Switch, cite};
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
    let fault = match value {
        "off" => Some(GalaxyFault::SignInLost),
        "no-library" => Some(GalaxyFault::NoLibrary),
        _ => None,
    };
    if fault.is_none() && server.game().grants().galaxy_initialised {
        galaxy::sign_in_again(server);
    }
    let mut game = server.game();
    game.change_grants(|grants| {
        grants.galaxy_fault = fault;
        grants.galaxy_losses += u32::from(fault == Some(GalaxyFault::SignInLost));
    });
    let entry = match fault? {
        GalaxyFault::SignInLost => {
            let count = game.grants().galaxy_losses;
            let text = format!("Galaxy auth lost (GameServer mode), invocation #{count}");
            Entry::of_the_mod(Level::Warn, text)
        }
        GalaxyFault::NoLibrary => Entry::error("game", NO_LIBRARY),
    };
    Some(entry.printed(When::Once))
}
