//! A folder of the host covers the image's mods.

use crate::machine::Machine;
use runtime::{Boot, Error, PortRole, Process, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "mods-mount",
    values: &["off", "on", "old-mod"],
    default: "off",
    parser: None,
    effect: "When on, a mount over /data/Mods hides the server's own mod: the game runs without \
             it, and the published port accepts and closes. With old-mod the mount covers only \
             that mod, which runs on; image-tag then makes the versions disagree.",
    cites: cite!("host.mount-over-mods", "host.tag-and-mod-disagree"),
};

fn game_without_the_mod(process: &Process) -> Result<(), Error> {
    super::supervise(process);
    let time = process.clock().wall().strftime("%H:%M:%S");
    process.log(format!(
        "Initializing SMAPI...\nStarting SMAPI...\n[{time} INFO  SMAPI] Loaded 0 mods."
    ));
    // Docker's proxy accepts, finds nothing behind the port, and hangs up.
    process.listen(PortRole::Api, |_, _| async {}).map(drop)
}

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().mods_mount = match value {
        "on" => Some("/data/Mods"),
        "old-mod" => Some("/data/Mods/JunimoServer"),
        _ => None,
    };
    let stand_in: Arc<Boot> = Arc::new(game_without_the_mod);
    machine.obstruct(Service::Server, &SWITCH, (value == "on").then_some(stand_in));
    Ok(())
}
