//! The mod that runs is not the image's.

use super::value::version;
use runtime::{Process, Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "mod-version",
    values: &["auto", "1.5.0-preview.121"],
    default: "auto",
    parser: Some(|value| version(value).map(drop)),
    effect: "The mod reports this as serverVersion, whatever the image's tag says, and behaves as before. A \
             flip restarts the server.",
    cites: cite!("fault.old-mod"),
};

pub fn reported(process: &Process) -> Option<String> {
    Some(process.container().switch_value(&SWITCH)).filter(|value| value != SWITCH.default)
}
