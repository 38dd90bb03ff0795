use super::{Ending, Fault, OFF, check, ends_with};
use crate::{Switch, cite};

pub(super) static FAULT: Fault = Fault {
    switch: Switch {
        name: "connection-reset",
        values: &[OFF, "on", "on chance=0.2"],
        default: OFF,
        parser: Some(|value| check(&FAULT, value)),
        effect: "The connection is reset once the request has arrived. The service never sees it.",
        cites: cite!("wire.broken"),
    },
    read: |parameters| ends_with(Ending::Reset, parameters),
};
