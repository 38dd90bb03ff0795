use super::COMPOSE;
use crate::machine::{Machine, stand_ins::game_without_the_mod};
use runtime::{
    Boot, Service, cite,
    switch::{About, Kind, Switch},
};
use std::sync::Arc;

/// A folder of the host covers the image's mods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModsMount {
    /// It covers them all, so the game runs without the server's mod.
    On,
    /// It covers only the server's mod, which runs on.
    OldMod,
}

impl Switch for ModsMount {
    const ABOUT: About = About {
        name: "mods-mount",
        default: "off",
        group: COMPOSE,
        kind: Kind::Symptom,
        effect: "With `on`, a mount over /data/Mods hides the server's own mod. The game runs \
                 without it, and the published port accepts connections and closes them. With \
                 `old-mod`, the mount covers only that mod, which runs on; add `image-tag` to \
                 make the versions disagree.",
        cites: cite!(
            "host.mount-over-mods",
            "host.mount-over-mods-log",
            "host.tag-and-mod-disagree"
        ),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self::On), ("old-mod", Self::OldMod)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&ModsMount>) {
    machine.setup.lock().mods_mount = fault.map(|fault| match fault {
        ModsMount::On => "/data/Mods",
        ModsMount::OldMod => "/data/Mods/JunimoServer",
    });
    let stand_in: Arc<Boot> = Arc::new(game_without_the_mod);
    let stand_in = (fault == Some(&ModsMount::On)).then_some(stand_in);
    machine.obstruct(Service::Server, &ModsMount::ABOUT, stand_in);
}
