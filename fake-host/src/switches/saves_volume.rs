//! The saves would not outlive the container.

use crate::{machine::Machine, project::SavesMount};
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "saves-volume",
    values: &["named", "anonymous", "none"],
    default: "named",
    parser: None,
    effect: "What Docker shows at the saves' path: the compose file's volume, a nameless one, or \
             no mount. The fake's saves stay where they are.",
    cites: cite!("host.saves-not-on-a-volume"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().saves = match value {
        "anonymous" => SavesMount::Anonymous,
        "none" => SavesMount::None,
        _ => SavesMount::Named,
    };
    Ok(())
}
