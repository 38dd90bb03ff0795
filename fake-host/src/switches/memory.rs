//! The host is small.

use super::size;
use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "memory",
    values: &["8G", "1600M"],
    default: "8G",
    parser: Some(|value| size(value).map(drop)),
    effect: "The host's memory, as docker info and docker stats show it.",
    cites: cite!("host.small-host"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().memory_bytes = size(value).map_err(Error::Usage)?;
    Ok(())
}
