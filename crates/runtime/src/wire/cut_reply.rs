use super::{Ending, Fault, OFF, check, ends_with};
use crate::{Switch, cite};

pub(super) static FAULT: Fault = Fault {
    switch: Switch {
        name: "cut-reply",
        values: &[OFF, "on", "on percent=90 count=1"],
        default: OFF,
        parser: Some(|value| check(&FAULT, value)),
        effect: "The request takes effect, but the connection closes after `percent` of the answer's body (50).",
        cites: cite!("wire.broken"),
    },
    read: |parameters| match parameters.number("percent")?.unwrap_or(50) {
        percent @ 0..100 => ends_with(Ending::Cut(percent), parameters),
        _ => Err("percent is between 0 and 99".into()),
    },
};
