//! Switches that conflict: while one is on, another cannot show.

use crate::{Deployment, Switch};

/// `by`, while it has one of the values `at` (any but its default, if none is listed), hides the switches `hides`
/// in the same service (all others, if none is listed).
pub struct Mask {
    pub by: &'static str,
    pub at: &'static [&'static str],
    pub hides: &'static [&'static str],
}

pub static MASKS: &[Mask] = &[
    Mask { by: "sleep", at: &[], hides: &[] },
    Mask {
        by: "refuse",
        at: &[],
        hides: &[
            "latency",
            "bandwidth",
            "connection-reset",
            "empty-reply",
            "http-status",
            "cut-reply",
        ],
    },
    Mask {
        by: "connection-reset",
        at: &["on"],
        hides: &["empty-reply", "http-status", "cut-reply", "bandwidth"],
    },
    Mask { by: "empty-reply", at: &["on"], hides: &["http-status", "cut-reply", "bandwidth"] },
    Mask { by: "boot", at: &["downloading"], hides: &["freeze"] },
    Mask { by: "boot", at: &[], hides: IN_THE_WORLD },
    Mask { by: "boot-crash", at: &[], hides: OF_THE_MOD },
    Mask { by: "boot-crash", at: &[], hides: IN_THE_WORLD },
    Mask { by: "boot-hang", at: &[], hides: OF_THE_MOD },
    Mask { by: "boot-hang", at: &[], hides: IN_THE_WORLD },
    Mask { by: "boot-hang", at: &[], hides: &["game-update"] },
    Mask { by: "game-update", at: &[], hides: OF_THE_MOD },
    Mask { by: "game-update", at: &[], hides: IN_THE_WORLD },
    Mask { by: "freeze", at: &[], hides: &["world-stuck", "runaway-clock", "error-flood"] },
    Mask { by: "world-stuck", at: &[], hides: &["runaway-clock"] },
    Mask { by: "saving", at: &[], hides: &["runaway-clock"] },
    Mask { by: "galaxy", at: &[], hides: &["stale-lobby"] },
    Mask {
        by: "lost-save",
        at: &["new-farm", "swapped"],
        hides: &["lost-farmhands", "cabins-reverted"],
    },
];

/// These need a loaded farm.
const IN_THE_WORLD: &[&str] = &[
    "world-stuck",
    "runaway-clock",
    "abandoned-claim",
    "lost-save",
    "lost-farmhands",
    "cabins-reverted",
    "missing-font",
    "stale-lobby",
];

/// These need the server's mod to run.
const OF_THE_MOD: &[&str] = &[
    "freeze",
    "saving",
    "slow-load",
    "snapshot-lag",
    "error-flood",
    "galaxy",
    "game-files",
    "mod-error",
    "mod-version",
    "save-pointer",
    "stale-invite",
];

impl Deployment {
    /// A sentence for each conflict that `switch` is now part of.
    pub fn conflicts(&self, switch: &Switch) -> Vec<String> {
        let mut notes = Vec::new();
        for container in self.holders(switch) {
            let values =
                container.switches().map(|switch| (switch, container.switch_value(switch)));
            let flipped: Vec<_> =
                values.filter(|(switch, value)| value != switch.default).collect();
            for (hider, value) in &flipped {
                let masks = || {
                    MASKS.iter().filter(|mask| {
                        mask.by == hider.name
                            && (mask.at.is_empty() || mask.at.contains(&value.as_str()))
                    })
                };
                let hidden = flipped.iter().map(|(hidden, _)| hidden.name).filter(|&hidden| {
                    let involved =
                        hidden != hider.name && [hidden, hider.name].contains(&switch.name);
                    involved
                        && masks().any(|mask| mask.hides.is_empty() || mask.hides.contains(&hidden))
                });
                notes.extend(hidden.map(|hidden| {
                    format!("{hidden} does not show while {} is {value}", hider.name)
                }));
            }
        }
        notes.sort();
        notes.dedup();
        notes
    }
}
