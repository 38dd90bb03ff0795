//! The host's clock is wrong.

use crate::machine::Machine;
use jiff::SignedDuration;
use runtime::{Error, Switch, cite, parse_duration};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "clock-skew",
    values: &["0s", "10m", "behind:2h"],
    default: "0s",
    parser: Some(|value| skew(value).map(drop)),
    effect: "The host's clock is ahead by this much, or behind. It shows in every \
             time that Docker and date give.",
    cites: cite!("host.clock-skew"),
};

const LARGEST: SignedDuration = SignedDuration::from_hours(10 * 366 * 24);

fn skew(value: &str) -> Result<SignedDuration, String> {
    let behind = value.strip_prefix("behind:");
    let size = parse_duration(behind.unwrap_or(value)).map_err(|error| error.to_string())?;
    let size = SignedDuration::try_from(size).ok().filter(|size| *size <= LARGEST);
    let size = size.ok_or("the skew is at most ten years")?;
    Ok(if behind.is_some() { -size } else { size })
}

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().clock_skew = skew(value).map_err(Error::Usage)?;
    Ok(())
}
