//! Containers do not stop in time.

use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "slow-stop",
    values: &["off", "on"],
    default: "off",
    parser: None,
    effect: "Containers ignore SIGTERM, so docker stop waits out its timeout and then kills them: \
             exit code 137.",
    cites: cite!("host.small-host"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().slow_stop = value == "on";
    Ok(())
}
