use super::COMPOSE;
use crate::machine::{Machine, stand_ins::dies_unsupervised};
use runtime::{
    Service, cite,
    switch::{About, Kind, Switch},
};

const LINES: [&str; 4] = [
    "[init        ] container is starting...",
    "[init        ] giving control to process supervisor.",
    "[supervisor  ] starting service 'xvnc'...",
    "[supervisor  ] service 'xvnc' failed to be started: not ready after 10000 msec, giving up.",
];

/// The server shares the host's network, and exits at every start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostNetwork;

impl Switch for HostNetwork {
    const ABOUT: About = About {
        name: "host-network",
        default: "off",
        group: COMPOSE,
        kind: Kind::Text,
        effect: "The server has network_mode: host and no port mappings. Its display service \
                 never gets ready, so it exits at every start.",
        cites: cite!("host.host-network", "host.host-network-exit"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&HostNetwork>) {
    machine.setup.lock().host_network = fault.is_some();
    let failure = fault.map(|_| dies_unsupervised(&LINES, 1));
    machine.obstruct(Service::Server, &HostNetwork::ABOUT, failure);
}
