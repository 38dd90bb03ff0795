use super::COMPOSE;
use crate::machine::{Machine, stand_ins::dies_saying};
use runtime::{
    Service, cite,
    switch::{About, Kind, Switch},
};

const LAST_LINES: [&str; 2] =
    ["Error: Steam credentials are required for first-time setup", "Set STEAM_USER and STEAM_PASS"];

/// The images are from before the API, under a new compose file. The server exits at every start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OldImage;

impl Switch for OldImage {
    const ABOUT: About = About {
        name: "old-image",
        default: "off",
        group: COMPOSE,
        kind: Kind::Text,
        effect: "Both images have the tag latest, which is older than the compose file. The \
                 server asks for credentials under their old names and exits, at every start.",
        cites: cite!("host.old-image", "host.old-image-words"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&OldImage>) {
    machine.setup.lock().old_image = fault.is_some();
    machine.obstruct(Service::Server, &OldImage::ABOUT, fault.map(|_| dies_saying(&LAST_LINES, 1)));
}
