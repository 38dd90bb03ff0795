use super::SSH;
use crate::{machine::Machine, ssh};
use runtime::{
    Error, cite,
    switch::{About, Kind, Switch},
};
use std::sync::Arc;

/// Whether the SSH server takes connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sshd {
    /// New ones are refused. Open ones stay.
    Off,
}

impl Switch for Sshd {
    const ABOUT: About = About {
        name: "sshd",
        default: "on",
        group: SSH,
        kind: Kind::Cause,
        effect: "When off, new SSH connections are refused. Open ones stay.",
        cites: cite!("host.sshd-off"),
    };
    const CHOICES: &[(&str, Self)] = &[("off", Self::Off)];
}

pub(super) fn seam(machine: &Arc<Machine>, fault: Option<&Sshd>) {
    if let Err(error) = open_or_close(machine, fault) {
        machine.process.log(format!("sshd: {error}"));
    }
}

pub(super) fn open_or_close(machine: &Arc<Machine>, fault: Option<&Sshd>) -> Result<(), Error> {
    if fault.is_none() {
        return ssh::open(machine);
    }
    machine.sshd.close();
    Ok(())
}
