use super::BOOT;
use crate::switches::WORLD;
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Switch},
};

/// The server gets only so far. Going back there loses the unsaved day, as a restart does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boot {
    /// The API is up, and no save is loaded.
    Loading,
    /// The API is up, and the game has not ticked yet.
    Launching,
    /// The game waits for its files, and the API port is closed.
    Downloading,
}

impl Switch for Boot {
    const ABOUT: About = About {
        name: "boot",
        default: "ready",
        group: BOOT,
        kind: Kind::Symptom,
        effect: "Holds the server at a stage of its boot. With `loading`, the API is up and no \
                 save is loaded. With `launching`, the API is up and the game has not ticked yet. \
                 With `downloading`, the game waits for its files and the API port is closed. \
                 Leaving `ready` loses the unsaved day, as a restart does.",
        cites: cite!("server.no-save", "server.before-first-tick", "server.waits-for-game-files"),
    };
    const CHOICES: &[(&str, Self)] = &[
        ("loading", Self::Loading),
        ("launching", Self::Launching),
        ("downloading", Self::Downloading),
    ];

    fn hides(&self) -> &'static [Hidden] {
        match self {
            Self::Loading => &[Hidden::Group(WORLD)],
            Self::Launching | Self::Downloading => {
                &[Hidden::Group(WORLD), Hidden::Switch("freeze")]
            }
        }
    }
}
