//! An ARM board, for which there is no image.

use super::dies_unsupervised;
use crate::machine::Machine;
use runtime::{Error, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "architecture",
    values: &["amd64", "arm64"],
    default: "amd64",
    parser: None,
    effect: "The host's processor. The images are for amd64, so on arm64 the server and the \
             sidecar exit at every start with an exec format error.",
    cites: cite!("host.wrong-architecture"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    let arm = value == "arm64";
    machine.setup.lock().arm = arm;
    for (service, program) in [(Service::Steam, "/usr/bin/dotnet"), (Service::Server, "/init")] {
        let failure =
            arm.then(|| dies_unsupervised(&[&format!("exec {program}: exec format error")], 255));
        machine.obstruct(service, &SWITCH, failure);
    }
    Ok(())
}
