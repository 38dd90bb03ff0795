use super::MOD;
use crate::server::Server;
use farm::Command;
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Switch},
};

/// The game is held in the middle of a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Saving;

impl Switch for Saving {
    const ABOUT: About = About {
        name: "saving",
        default: "off",
        group: MOD,
        kind: Kind::Symptom,
        effect: "The game is held in the middle of a save: it is not ready, and no farmhand can \
                 be deleted.",
        cites: cite!("server.delete-farmhand"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Switch("runaway-clock")]
    }
}

pub(super) fn seam(server: &Server, fault: Option<&Saving>) {
    let (mut game, held) = (server.game(), fault.is_some());
    if game.farm.saves().is_saving() != held {
        game.tell(Command::Saving { held });
    }
}
