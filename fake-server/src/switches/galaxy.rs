use super::{
    MOD,
    output::{self, Entry, When},
};
use crate::{game::GalaxyFault, server::Server, steam::galaxy};
use farm::Level;
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Switch},
};
use std::sync::Arc;

const NO_LIBRARY: &str = "Error initializing the Galaxy API.
System.DllNotFoundException: Unable to load shared library 'GalaxyCSharpGlue' or one of its dependencies.";

/// GOG Galaxy fails while Steam works, and both invite codes vanish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Galaxy {
    /// The sign-in is lost.
    Off,
    /// Galaxy's library does not load.
    NoLibrary,
}

impl Switch for Galaxy {
    const ABOUT: About = About {
        name: "galaxy",
        default: "on",
        group: MOD,
        kind: Kind::Cause,
        effect: "Galaxy's lobby is gone, and both invite codes vanish with it, while Steam stays \
                 connected. With `off`, the sign-in is lost. With `no-library`, Galaxy's library \
                 does not load, as when the sidecar is older than the server. `on` brings the \
                 same codes back.",
        cites: cite!("fault.galaxy-down", "fault.galaxy-library-lines"),
    };
    const CHOICES: &[(&str, Self)] = &[("off", Self::Off), ("no-library", Self::NoLibrary)];

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Switch("stale-lobby")]
    }
}

pub(super) fn seam(server: &Arc<Server>, fault: Option<&Galaxy>) {
    let fault = fault.map(|fault| match fault {
        Galaxy::Off => GalaxyFault::SignInLost,
        Galaxy::NoLibrary => GalaxyFault::NoLibrary,
    });
    if fault.is_none() && server.game().grants().galaxy_initialised {
        galaxy::sign_in_again(server);
    }
    let mut game = server.game();
    game.change_grants(|grants| {
        grants.galaxy_fault = fault;
        grants.galaxy_losses += u32::from(fault == Some(GalaxyFault::SignInLost));
    });
    let entry = match fault {
        None => return,
        Some(GalaxyFault::SignInLost) => {
            let count = game.grants().galaxy_losses;
            let text = format!("Galaxy auth lost (GameServer mode), invocation #{count}");
            Entry::of_the_mod(Level::Warn, text)
        }
        Some(GalaxyFault::NoLibrary) => Entry::error("game", NO_LIBRARY),
    };
    output::print(server, &Galaxy::ABOUT, When::Once, vec![entry]);
}
