//! How a container's rules come and go.

use super::RequestFault;
use crate::{
    Container, Error, Service,
    switch::{Declaration, Holds, Rule, Value},
};
use std::sync::{Arc, Weak};

impl Container {
    /// What the wire does to the request that has just arrived.
    pub(crate) fn fault_for(self: &Arc<Self>, path: &str) -> Option<Box<RequestFault>> {
        let (fault, spent) = self.wire.lock().apply(path)?;
        for (switch, rule) in spent {
            self.spend(switch, &rule);
        }
        Some(fault)
    }

    /// The switch's list with `added` at its end. One that stays for good, and has no count, takes its twin's place.
    pub fn rules_with(
        &self,
        switch: &Declaration,
        added: &Value,
        for_good: bool,
    ) -> Result<Value, Error> {
        let is_repeated = |old: &Rule| {
            added.rules().iter().any(|new| new.text() == old.text())
                && self.wire.lock().limits_of(old).is_some_and(|limits| limits.count.is_none())
        };
        let mut rules = self.switch_value(switch).rules().to_vec();
        rules.retain(|old| !(for_good && is_repeated(old)));
        rules.extend_from_slice(added.rules());
        switch.within_limit(rules)
    }

    /// Ends a timed setting. The rules that it had cleared come back under those that were added since.
    pub(crate) fn revert(self: &Arc<Self>, switch: &'static Declaration, back: &Value) {
        if switch.holds != Holds::Rules {
            return self.flip(switch, back);
        }
        let since = self.switch_value(switch);
        let rules = back.rules().iter().filter(|rule| !rule.is_expired()).chain(since.rules());
        self.flip(switch, &switch.value_of(rules.cloned().collect()));
    }

    /// Takes over a list that is kept elsewhere. The rules that it shares with this one go on as they are.
    pub fn adopt_rules(self: &Arc<Self>, switch: &'static Declaration, list: &Value) {
        let mut gone = self.switch_value(switch).rules().to_vec();
        let rules = list.rules().iter().map(|rule| {
            let known = gone.iter().position(|known| known.text() == rule.text());
            known.map_or_else(|| rule.clone(), |at| gone.remove(at))
        });
        let adopted = switch.value_of(rules.collect());
        for rule in &gone {
            self.spend(switch, rule);
        }
        self.flip(switch, &adopted);
    }

    /// A rule whose count has run out here ends in the other services too.
    fn spend(self: &Arc<Self>, switch: &'static Declaration, rule: &Rule) {
        let limits = self.wire.lock().limits_of(rule);
        let Some(limits) = limits.filter(|limits| limits.count.is_some()) else { return };
        // The server calls the sidecar by itself, and must not use up what a test meant for its own calls.
        if self.service() != Service::Steam || limits.route.is_some() {
            for other in self.neighbours.get().into_iter().flatten().filter_map(Weak::upgrade) {
                other.drop_rule(switch, rule);
            }
        }
        self.drop_rule(switch, rule);
    }

    pub(crate) fn drop_rule(self: &Arc<Self>, switch: &'static Declaration, rule: &Rule) {
        let mut rules = self.switch_value(switch).rules().to_vec();
        rules.retain(|kept| kept != rule);
        self.flip(switch, &switch.value_of(rules));
    }
}
