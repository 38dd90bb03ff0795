use super::SSH;
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};
use std::sync::atomic::Ordering;

/// The stack's key may no longer log in. Open connections stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SshKeyRefused;

impl Switch for SshKeyRefused {
    const ABOUT: About = About {
        name: "ssh-key-refused",
        default: "off",
        group: SSH,
        kind: Kind::Cause,
        effect: "The stack's key is refused, as if it had been taken out of authorized_keys. Open \
                 connections stay.",
        cites: cite!("host.ssh-key-refused"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&SshKeyRefused>) {
    machine.sshd.refuses_the_key.store(fault.is_some(), Ordering::Relaxed);
}
