//! The switches that every container has.

pub mod masking;

use crate::{Switch, cite};

pub static SLEEP: Switch = Switch {
    name: "sleep",
    values: &["on", "off"],
    default: "off",
    parser: None,
    effect: "The host is asleep: every port but control accepts and never answers, and game time stands still. \
             On waking, open connections go on.",
    cites: cite!("switch.host-asleep"),
};

pub static DISK_FULL: Switch = Switch {
    name: "disk-full",
    values: &["on", "off"],
    default: "off",
    parser: None,
    effect: "Every write to a data volume fails with ENOSPC. What was stored stays whole.",
    cites: cite!("switch.disk-full"),
};
