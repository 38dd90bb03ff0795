//! The Docker daemon is down, or closed to the user.

use crate::{
    docker::set_access,
    machine::{Access, Machine},
};
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "docker",
    values: &["on", "off", "denied"],
    default: "on",
    parser: None,
    effect: "When off, the daemon's socket is gone and its open connections end, while the \
             containers run on. When denied, the SSH user has no right to the socket.",
    cites: cite!("host.docker-down"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    let access = match value {
        "off" => Access::Down,
        "denied" => Access::Denied,
        _ => Access::Open,
    };
    set_access(machine, access)
}
