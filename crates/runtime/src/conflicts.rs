//! Switches that conflict: while one is on, another cannot show.

use crate::{Deployment, switch::Declaration};
use std::collections::BTreeSet;

impl Deployment {
    /// A sentence for each conflict that `switch` is now part of.
    pub fn conflicts(&self, switch: &Declaration) -> Vec<String> {
        let mut notes = BTreeSet::new();
        for container in self.holders(switch) {
            for other in container.switches().filter(|other| other.name != switch.name) {
                for (hider, hidden) in [(switch, other), (other, switch)] {
                    let value = container.switch_value(hider);
                    if value.hides().any(|hides| hides.covers(hidden))
                        && container.switch_value(hidden).is_fault()
                    {
                        let (hidden, hider, value) = (hidden.name, hider.name, value.text());
                        notes.insert(format!("{hidden} does not show while {hider} is {value}"));
                    }
                }
            }
        }
        notes.into_iter().collect()
    }
}
