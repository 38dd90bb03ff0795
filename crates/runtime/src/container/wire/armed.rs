//! The faults that wait for a container's requests.

use super::{DECLARED, limits::Limits};
use crate::{
    Cites, Container,
    journal::path_matches,
    switch::{Declaration, Switch},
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
    fault: Box<dyn WireFault>,
    hits: u64,
    rng: Rng,
}

/// In the order of their declarations.
#[derive(Default)]
pub(crate) struct WireFaults(Vec<Armed>);

/// Setting a fault again starts its count and its chances anew.
pub(super) fn seam<F: Switch + WireFault>(container: &Container, fault: Option<&F>) {
    let fault = fault.map(|fault| Box::new(fault.clone()) as _);
    container.wire.lock().set(Declaration::of::<F>(), fault, container.shared.seed);
}

impl WireFaults {
    fn set(&mut self, switch: &'static Declaration, fault: Option<Box<dyn WireFault>>, seed: u64) {
        // Each fault draws from a stream of its own, so that two faults at 50% do not always hit together.
        let seed =
            switch.name.bytes().fold(seed, |seed, byte| seed.rotate_left(8) ^ u64::from(byte));
        self.0.retain(|armed| armed.switch.name != switch.name);
        self.0.extend(fault.map(|fault| Armed {
            switch,
            fault,
            hits: 0,
            rng: Rng::with_seed(seed),
        }));
        self.0.sort_by_key(|armed| DECLARED.iter().position(|it| it.name == armed.switch.name));
    }

    /// Also gives the switches whose count has run out with this request.
    pub(crate) fn apply(
        &mut self,
        path: &str,
    ) -> Option<(Box<RequestFault>, Vec<&'static Declaration>)> {
        let mut applied: Option<(Box<RequestFault>, Vec<_>)> = None;
        for armed in &mut self.0 {
            let Limits { route, count, chance } = armed.fault.limits();
            let ended = applied.as_ref().is_some_and(|(request, _)| request.ending.is_some());
            if ended
                || !route.as_ref().is_none_or(|route| path_matches(route, path))
                || armed.rng.f64() >= chance.unwrap_or(1.0)
            {
                continue;
            }
            let (request, spent) = applied.get_or_insert_default();
            armed.fault.apply(request, &mut armed.rng);
            request.cites.push(armed.switch.cites);
            armed.hits += 1;
            if Some(armed.hits) == *count {
                spent.push(armed.switch);
            }
        }
        applied
    }
}
