use super::SSH;
use crate::{keys, machine::Machine};
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// The host shows a key that is not the one in `known_hosts`. Open connections stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SshHostKeyChanged;

impl Switch for SshHostKeyChanged {
    const ABOUT: About = About {
        name: "ssh-host-key-changed",
        default: "off",
        group: SSH,
        kind: Kind::Cause,
        effect: "The host shows a new key, as after a reinstall, and known_hosts keeps the old \
                 one. Open connections stay.",
        cites: cite!("host.ssh-host-key-changed"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&SshHostKeyChanged>) {
    match fault.map(|_| keys::generate()).transpose() {
        Ok(host_key) => machine.sshd.present(host_key),
        Err(error) => machine.process.log(format!("sshd: {error}")),
    }
}
