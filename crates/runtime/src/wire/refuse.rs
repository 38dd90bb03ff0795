use super::OFF;
use crate::{Switch, cite};

/// It has no route, count or chance: the kernel refuses a caller before anything of the request is known.
pub(crate) static REFUSE: Switch = Switch {
    name: "refuse",
    values: &[OFF, "on"],
    default: OFF,
    parser: None,
    effect: "The service's ports refuse new connections, and its open HTTP connections close.",
    cites: cite!("wire.broken"),
};
