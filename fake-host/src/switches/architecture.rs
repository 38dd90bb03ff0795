use super::HOST;
use crate::machine::{Machine, stand_ins::dies_unsupervised};
use runtime::{
    Service, cite,
    switch::{About, Kind, Switch},
};

/// The host has a processor for which there is no image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// An ARM board. The server and the sidecar exit at every start.
    Arm64,
}

impl Switch for Architecture {
    const ABOUT: About = About {
        name: "architecture",
        default: "amd64",
        group: HOST,
        kind: Kind::Text,
        effect: "Sets the host's processor. The images are for amd64, so on `arm64` the server \
                 and the sidecar exit at every start with an exec format error.",
        cites: cite!("host.wrong-architecture", "host.wrong-architecture-error"),
    };
    const CHOICES: &[(&str, Self)] = &[("arm64", Self::Arm64)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&Architecture>) {
    machine.setup.lock().arm = fault.is_some();
    for (service, program) in [(Service::Steam, "/usr/bin/dotnet"), (Service::Server, "/init")] {
        let failure =
            fault.map(|_| dies_unsupervised(&[&format!("exec {program}: exec format error")], 255));
        machine.obstruct(service, &Architecture::ABOUT, failure);
    }
}
