//! The sidecar is of another version than the server.

use super::check_tag;
use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "sidecar-tag",
    values: &["auto", "1.5.0-preview.121"],
    default: "auto",
    parser: Some(check_tag),
    effect: "Docker shows this tag, and another revision, for the sidecar's image. auto is the \
             server's tag.",
    cites: cite!("host.sidecar-disagrees"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().sidecar_tag = (value != SWITCH.default).then(|| value.into());
    Ok(())
}
