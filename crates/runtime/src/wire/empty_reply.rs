use super::{Ending, Fault, OFF, check, ends_with};
use crate::{Switch, cite};

pub(super) static FAULT: Fault = Fault {
    switch: Switch {
        name: "empty-reply",
        values: &[OFF, "on", "on route=/health count=3"],
        default: OFF,
        parser: Some(|value| check(&FAULT, value)),
        effect: "The connection closes without a byte of answer. The service never sees the request.",
        cites: cite!("wire.empty-reply"),
    },
    read: |parameters| ends_with(Ending::Empty, parameters),
};
