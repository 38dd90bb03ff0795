//! A container's switches: which it has, how they stand, and what a flip does.

use crate::{
    Container, Flip, PortRole,
    switch::{About, Declaration, Holds, Seam, Switch, Value},
    switches, wire,
};
use std::sync::Arc;

impl Container {
    pub fn switches(&self) -> impl Iterator<Item = &'static Declaration> {
        let of_the_wire = if self.port(PortRole::Api).is_some() { wire::DECLARED } else { &[] };
        self.program.switches.iter().chain(switches::DECLARED).chain(of_the_wire).copied()
    }

    pub fn holds(&self, switch: &About) -> bool {
        self.switches().any(|known| known.name == switch.name)
    }

    pub fn switch_value(&self, switch: &Declaration) -> Value {
        self.flipped.lock().get(switch.name).cloned().unwrap_or_else(|| switch.default_value())
    }

    /// The fault that is on, if any.
    pub fn switch<S: Switch>(&self) -> Option<S> {
        self.switch_value(Declaration::of::<S>()).fault().cloned()
    }

    pub fn flip(self: &Arc<Self>, switch: &'static Declaration, value: &Value) {
        let has_changed = self.switch_value(switch).text() != value.text();
        // A rule that is set again reads the same, yet is a new one.
        if has_changed || value.is_fault() {
            self.flipped.lock().insert(switch.name, value.clone());
            Seam::tell(wire::SEAMS, self, switch.name, value);
        }
        if !has_changed {
            return;
        }
        self.shared.flips.push(Flip {
            at_ms: self.shared.clock.now().as_millis() as u64,
            service: self.service(),
            name: switch.name,
            value: value.text().into(),
            fault: value.is_fault(),
        });
        Seam::tell(switches::SEAMS, self, switch.name, value);
        let needs_a_start = if let Some(process) = self.process() {
            process.tell_seams(switch, value);
            switch.restarts
        } else {
            // The switch may be what makes it exit, and its next try may be a minute away.
            self.status().restarting
                && self.program.switches.iter().any(|own| own.name == switch.name)
        };
        if needs_a_start && self.hosting.lock().stand_in.is_none() {
            self.start_anew();
        }
        if switch.holds == Holds::Nothing {
            self.flip(switch, &switch.default_value());
        }
    }
}
