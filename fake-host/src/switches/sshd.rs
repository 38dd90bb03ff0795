//! The SSH server is down.

use crate::{machine::Machine, ssh};
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "sshd",
    values: &["on", "off"],
    default: "on",
    parser: None,
    effect: "When off, new SSH connections are refused. Open ones stay.",
    cites: cite!("host.sshd-off"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    if value == "on" {
        return ssh::open(machine);
    }
    machine.sshd.close();
    Ok(())
}
