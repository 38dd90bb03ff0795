use super::SSH;
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};
use std::sync::atomic::Ordering;

/// Whether the SSH server forwards to ports and sockets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SshForwarding {
    /// It runs commands, but forwards nothing.
    Off,
}

impl Switch for SshForwarding {
    const ABOUT: About = About {
        name: "ssh-forwarding",
        default: "on",
        group: SSH,
        kind: Kind::Cause,
        effect: "When off, sshd refuses to forward to ports and sockets. `docker system \
                 dial-stdio` still works.",
        cites: cite!("host.ssh-forwarding-off"),
    };
    const CHOICES: &[(&str, Self)] = &[("off", Self::Off)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&SshForwarding>) {
    machine.sshd.forbids_forwarding.store(fault.is_some(), Ordering::Relaxed);
}
