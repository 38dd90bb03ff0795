use super::HOST;
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Containers ignore SIGTERM, so `docker stop` has to kill them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlowStop;

impl Switch for SlowStop {
    const ABOUT: About = About {
        name: "slow-stop",
        default: "off",
        group: HOST,
        kind: Kind::Cause,
        effect: "Containers ignore SIGTERM, so docker stop waits out its timeout and then kills \
                 them: exit code 137.",
        cites: cite!("host.small-host"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&SlowStop>) {
    machine.setup.lock().slow_stop = fault.is_some();
}
