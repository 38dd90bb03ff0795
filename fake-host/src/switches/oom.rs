//! The kernel kills a container for its memory.

use crate::machine::Machine;
use runtime::{Boot, Error, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "oom",
    values: &["off", "on", "once", "steam"],
    default: "off",
    parser: None,
    effect: "The server is killed for memory at every start: exit code 137 and OOMKilled. With \
             once it is killed now and comes back. With steam the sidecar is killed instead.",
    cites: cite!("host.out-of-memory"),
};

const KILLED: i32 = 137;

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    let killed: Arc<Boot> = Arc::new(|process| {
        super::supervise(process);
        process.container().crash(KILLED, true);
        Ok(())
    });
    machine.obstruct(Service::Server, &SWITCH, (value == "on").then(|| killed.clone()));
    machine.obstruct(Service::Steam, &SWITCH, (value == "steam").then_some(killed));
    if value == "once" {
        machine
            .containers_of(Service::Server)
            .for_each(|container| container.fake.crash(KILLED, true));
    }
    Ok(())
}
