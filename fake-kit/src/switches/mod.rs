//! The switches that more than one fake has.

pub mod masking;

use crate::{Switch, cite};

pub static STEAM: Switch = Switch {
    name: "steam",
    values: &["on", "off"],
    default: "on",
    parser: None,
    effect: "Steam's servers can be reached, or not. The sidecar itself stays up.",
    cites: cite!("switch.steam-unreachable"),
};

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

pub static FREEZE: Switch = Switch {
    name: "freeze",
    values: &["on", "off"],
    default: "off",
    parser: None,
    effect: "The game thread stops ticking while HTTP still answers.",
    cites: cite!("switch.game-thread-frozen"),
};
