//! The disk is nearly full.

use super::size;
use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "disk-free",
    values: &["40G", "300M"],
    default: "40G",
    parser: Some(|value| size(value).map(drop)),
    effect: "The free space that df shows. Writes still succeed; disk-full makes them fail.",
    cites: cite!("host.low-disk"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().free_disk_bytes = size(value).map_err(Error::Usage)?;
    Ok(())
}
