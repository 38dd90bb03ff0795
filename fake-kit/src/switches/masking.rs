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
