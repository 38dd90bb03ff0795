//! A call to Docker loses its connection halfway.

use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "docker-drop",
    values: &["off", "on", "/logs", "/exec"],
    default: "off",
    parser: Some(|value| {
        value
            .starts_with('/')
            .then_some(())
            .ok_or_else(|| "expected a part of a path, starting with /".into())
    }),
    effect: "Docker carries out a call, and the connection drops halfway through the answer. A \
             part of a path limits this to the calls that hold it.",
    cites: cite!("host.connection-cut"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    *machine.daemon.dropped_calls.lock() = match value {
        "off" => None,
        "on" => Some("/".into()),
        part => Some(part.into()),
    };
    Ok(())
}
