//! The server shares the host's network.

use super::dies_unsupervised;
use crate::machine::Machine;
use runtime::{Error, Service, Switch, cite};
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

const LINES: [&str; 4] = [
    "[init        ] container is starting...",
    "[init        ] giving control to process supervisor.",
    "[supervisor  ] starting service 'xvnc'...",
    "[supervisor  ] service 'xvnc' failed to be started: not ready after 10000 msec, giving up.",
];

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().host_network = value == "on";
    machine.obstruct(
        Service::Server,
        &SWITCH,
        (value == "on").then(|| dies_unsupervised(&LINES, 1)),
    );
    Ok(())
}
