use super::HOST;
use crate::{
    docker::set_access,
    machine::{Access, Machine},
};
use runtime::{
    Error, cite,
    switch::{About, Kind, Switch},
};
use std::sync::Arc;

/// The Docker daemon cannot be reached, while the containers run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Docker {
    /// Its socket is gone, and its open connections end.
    Off,
    /// The SSH user has no right to the socket.
    Denied,
}

impl Switch for Docker {
    const ABOUT: About = About {
        name: "docker",
        default: "on",
        group: HOST,
        kind: Kind::Cause,
        effect: "With `off`, the daemon's socket is gone and its open connections end, while the \
                 containers run on. With `denied`, the SSH user has no right to the socket.",
        cites: cite!("host.docker-down"),
    };
    const CHOICES: &[(&str, Self)] = &[("off", Self::Off), ("denied", Self::Denied)];
}

pub(super) fn seam(machine: &Arc<Machine>, fault: Option<&Docker>) {
    if let Err(error) = open_or_close(machine, fault) {
        machine.process.log(format!("docker: {error}"));
    }
}

pub(super) fn open_or_close(machine: &Arc<Machine>, fault: Option<&Docker>) -> Result<(), Error> {
    let access = match fault {
        None => Access::Open,
        Some(Docker::Off) => Access::Down,
        Some(Docker::Denied) => Access::Denied,
    };
    set_access(machine, access)
}
