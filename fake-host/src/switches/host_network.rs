//! The server shares the host's network.

use super::dies_saying;
use crate::machine::Machine;
use fake_kit::{Error, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "host-network",
    values: &["off", "on"],
    default: "off",
    parser: None,
    effect: "The server has network_mode: host and no port mappings. Its display service never \
             gets ready, so it exits at every start.",
    cites: cite!("host.host-network"),
};

const LAST_LINE: &str =
    "[supervisor  ] service 'xvnc' failed to be started: not ready after 10000 msec, giving up.";

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().host_network = value == "on";
    machine.obstruct(
        Service::Server,
        &SWITCH,
        (value == "on").then(|| dies_saying(&[LAST_LINE], 1)),
    );
    Ok(())
}
