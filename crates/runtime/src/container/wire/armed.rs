//! The faults that wait for a container's requests.

use super::{DECLARED, limits::Limits};
use crate::{
    Cites, Container,
    journal::path_matches,
    switch::{Declaration, Rule, Switch},
};
use fastrand::Rng;
use hyper::StatusCode;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Reset,
    Empty,
    Status(StatusCode),
    /// After this share of the body, in percent.
    Cut(usize),
}

/// What the wire does to one request.
#[derive(Default)]
pub(crate) struct RequestFault {
    pub delay: Duration,
    pub bytes_per_second: Option<u64>,
    pub ending: Option<Ending>,
    pub cites: Vec<Cites>,
}

pub(super) trait WireFault: Send {
    fn limits(&self) -> &Limits;

    /// Adds its part to what happens to a request.
    fn apply(&self, request: &mut RequestFault, rng: &mut Rng);
}

struct Armed {
    switch: &'static Declaration,
    rule: Rule,
    fault: Box<dyn WireFault>,
    hits: u64,
    rng: Rng,
}

/// In the order of their declarations, and within one switch the newest first.
#[derive(Default)]
pub(crate) struct WireFaults(Vec<Armed>);

/// A rule whose count has run out.
pub(crate) type Spent = (&'static Declaration, Rule);

/// Follows the switch's list. A rule that stays in it keeps its count and its chances.
pub(super) fn seam<F: Switch + WireFault>(container: &Container, _newest: Option<&F>) {
    let switch = Declaration::of::<F>();
    // Each rule draws from a stream of its own, so that two at 50% do not always hit together.
    let mix = |seed: u64, byte| seed.rotate_left(8) ^ u64::from(byte);
    let seed = switch.name.bytes().fold(container.shared.seed, mix);
    let value = container.switch_value(switch);
    let all = &mut container.wire.lock().0;
    let mut before: Vec<_> = all.extract_if(.., |it| it.switch.name == switch.name).collect();
    for (index, rule) in value.rules().iter().enumerate().rev() {
        let kept = before.iter().position(|armed| armed.rule == *rule);
        all.push(kept.map(|at| before.remove(at)).unwrap_or_else(|| Armed {
            switch,
            rule: rule.clone(),
            fault: Box::new(rule.fault::<F>().clone()),
            hits: 0,
            rng: Rng::with_seed(seed.wrapping_add(index as u64)),
        }));
    }
    all.sort_by_key(|armed| DECLARED.iter().position(|it| it.name == armed.switch.name));
}

impl WireFaults {
    /// Of each switch, the newest rule that fits acts. Also gives those whose count has run out with this request.
    pub(crate) fn apply(&mut self, path: &str) -> Option<(Box<RequestFault>, Vec<Spent>)> {
        let mut applied: Option<(Box<RequestFault>, Vec<_>)> = None;
        let mut last_to_act = "";
        for armed in &mut self.0 {
            let Limits { route, count, chance } = armed.fault.limits();
            let ended = applied.as_ref().is_some_and(|(request, _)| request.ending.is_some());
            if ended
                || last_to_act == armed.switch.name
                || !route.as_ref().is_none_or(|route| path_matches(route, path))
                || armed.rng.f64() >= chance.unwrap_or(1.0)
            {
                continue;
            }
            last_to_act = armed.switch.name;
            let (request, spent) = applied.get_or_insert_default();
            armed.fault.apply(request, &mut armed.rng);
            request.cites.push(armed.switch.cites);
            armed.hits += 1;
            if Some(armed.hits) == *count {
                spent.push((armed.switch, armed.rule.clone()));
            }
        }
        applied
    }

    pub(super) fn limits_of(&self, rule: &Rule) -> Option<Limits> {
        Some(self.0.iter().find(|armed| armed.rule == *rule)?.fault.limits().clone())
    }
}
