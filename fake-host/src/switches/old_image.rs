//! An image from before the API, under a new compose file.

use super::dies_saying;
use crate::machine::Machine;
use runtime::{Error, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "old-image",
    values: &["off", "on"],
    default: "off",
    parser: None,
    effect: "Both images have the tag latest, which is older than the compose file. The server \
             asks for credentials under their old names and exits, at every start.",
    cites: cite!("host.old-image"),
};

const LAST_LINES: [&str; 2] =
    ["Error: Steam credentials are required for first-time setup", "Set STEAM_USER and STEAM_PASS"];

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().old_image = value == "on";
    machine.obstruct(
        Service::Server,
        &SWITCH,
        (value == "on").then(|| dies_saying(&LAST_LINES, 1)),
    );
    Ok(())
}
