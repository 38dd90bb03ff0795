//! The SSH server runs commands, but forwards nothing.

use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::{Arc, atomic::Ordering};

pub(super) static SWITCH: Switch = Switch {
    name: "ssh-forwarding",
    values: &["on", "off"],
    default: "on",
    parser: None,
    effect: "When off, sshd refuses to forward to ports and sockets. `docker system dial-stdio` \
             still works.",
    cites: cite!("host.ssh-forwarding-off"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.sshd.forbids_forwarding.store(value == "off", Ordering::Relaxed);
    Ok(())
}
