//! The path to the host breaks under open connections.

use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "ssh-cut",
    values: &["off", "on", "after:3"],
    default: "off",
    parser: Some(|value| allowance(value).map(drop)),
    effect: "Cuts open SSH connections, and hangs up on new ones. With after:N, a connection is \
             cut when it asks for more than N channels.",
    cites: cite!("host.connection-cut"),
};

fn allowance(value: &str) -> Result<Option<u32>, String> {
    match value {
        "off" => Ok(None),
        "on" => Ok(Some(0)),
        _ => value
            .strip_prefix("after:")
            .and_then(|count| count.parse().ok())
            .map(Some)
            .ok_or_else(|| "expected after: and a number of channels".into()),
    }
}

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.sshd.allow_channels(allowance(value).map_err(Error::Usage)?);
    Ok(())
}
