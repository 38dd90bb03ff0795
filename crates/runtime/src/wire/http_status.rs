use super::{Ending, Fault, OFF, check};
use crate::{Switch, cite};
use hyper::StatusCode;

pub(super) static FAULT: Fault = Fault {
    switch: Switch {
        name: "http-status",
        values: &[OFF, "502", "503 route=/status count=2", "500 chance=0.1"],
        default: OFF,
        parser: Some(|value| check(&FAULT, value)),
        effect: "The request gets this status and an HTML page, as from a proxy. The service never sees it.",
        cites: cite!("wire.chosen-status"),
    },
    read: |parameters| {
        let status = parameters
            .head
            .parse()
            .ok()
            .filter(|status: &StatusCode| (200..600).contains(&status.as_u16()));
        Ok(Ending::Status(status.ok_or("expected a status from 200 to 599")?).into())
    },
};
