use super::HOST;
use crate::machine::{Machine, stand_ins::supervise};
use runtime::{
    Boot, Service, cite,
    switch::{About, Kind, Switch},
};
use std::sync::Arc;

const KILLED: i32 = 137;

/// The kernel kills a container for its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oom {
    /// The server, at every start.
    On,
    /// The server, now. It comes back.
    Once,
    /// The sidecar, at every start.
    Steam,
}

impl Switch for Oom {
    const ABOUT: About = About {
        name: "oom",
        default: "off",
        group: HOST,
        kind: Kind::Symptom,
        effect: "The server is killed for lack of memory at every start, with exit code 137 and \
                 OOMKilled. With `once`, it is killed now and comes back. With `steam`, the \
                 sidecar is killed instead.",
        cites: cite!("host.out-of-memory"),
    };
    const CHOICES: &[(&str, Self)] =
        &[("on", Self::On), ("once", Self::Once), ("steam", Self::Steam)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&Oom>) {
    let killed: Arc<Boot> = Arc::new(|process| {
        supervise(process);
        process.container().crash(KILLED, true);
        Ok(())
    });
    for (service, victim) in [(Service::Server, Oom::On), (Service::Steam, Oom::Steam)] {
        machine.obstruct(service, &Oom::ABOUT, (fault == Some(&victim)).then(|| killed.clone()));
    }
    if fault == Some(&Oom::Once) {
        for slot in machine.slots_of(Service::Server) {
            slot.fake.crash(KILLED, true);
        }
    }
}
