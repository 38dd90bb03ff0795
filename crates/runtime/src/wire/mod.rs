//! Faults of the wire, which any HTTP service can have. They use real time, as callers' timeouts do.
//!
//! Each takes `route=PATH` (which may end in `*`), `count=N` and `chance=0..1`. `--for` limits its duration.

mod bandwidth;
mod connection_reset;
mod cut_reply;
mod empty_reply;
mod http_status;
mod latency;
mod refuse;

pub(crate) use refuse::REFUSE;

use crate::{Cites, Parameters, Switch, journal::path_matches};
use fastrand::Rng;
use hyper::StatusCode;
use std::time::Duration;

const OFF: &str = "off";

/// Where several hit one request, the earlier one in this list decides how it ends.
static FAULTS: [&Fault; 6] = [
    &latency::FAULT,
    &bandwidth::FAULT,
    &connection_reset::FAULT,
    &empty_reply::FAULT,
    &http_status::FAULT,
    &cut_reply::FAULT,
];

type Effect = Box<dyn Fn(&mut RequestFault, &mut Rng) + Send>;
type Reader = fn(&mut Parameters) -> Result<Effect, String>;

struct Fault {
    switch: Switch,
    read: Reader,
}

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

struct Armed {
    switch: &'static Switch,
    effect: Effect,
    route: Option<String>,
    left: Option<u64>,
    chance: f64,
    rng: Rng,
}

/// One container's armed faults, in the order of [`FAULTS`].
#[derive(Default)]
pub(crate) struct WireFaults(Vec<Armed>);

pub(crate) fn switches() -> impl Iterator<Item = &'static Switch> {
    FAULTS.iter().map(|fault| &fault.switch).chain([&REFUSE])
}

fn arm(fault: &'static Fault, value: &str, seed: u64) -> Result<Armed, String> {
    let mut parameters = Parameters::parse(value)?;
    let armed = Armed {
        switch: &fault.switch,
        effect: (fault.read)(&mut parameters)?,
        route: parameters.text("route").map(str::to_owned),
        left: parameters.number::<std::num::NonZeroU64>("count")?.map(u64::from),
        chance: parameters.number("chance")?.unwrap_or(1.0),
        // Each fault draws from a stream of its own, so that two faults at 50% do not always strike together.
        rng: Rng::with_seed(
            fault
                .switch
                .name
                .bytes()
                .fold(seed, |seed, byte| seed.rotate_left(8) ^ u64::from(byte)),
        ),
    };
    if !(0.0..=1.0).contains(&armed.chance) {
        return Err("chance is between 0 and 1".into());
    }
    if armed.route.as_ref().is_some_and(|route| !route.starts_with('/')) {
        return Err("route starts with /".into());
    }
    parameters.finish().map(|()| armed)
}

fn check(fault: &'static Fault, value: &str) -> Result<(), String> {
    arm(fault, value, 0).map(drop)
}

/// For a fault whose first word can only be `on`.
fn ends_with(ending: Ending, parameters: &Parameters) -> Result<Effect, String> {
    match parameters.head.eq_ignore_ascii_case("on") {
        true => Ok(ending.into()),
        false => Err("it is off, or starts with on".into()),
    }
}

impl From<Ending> for Effect {
    fn from(ending: Ending) -> Self {
        Box::new(move |fault, _| fault.ending = fault.ending.or(Some(ending)))
    }
}

impl WireFaults {
    /// Setting a fault again starts its count and its chances anew. Other switches are ignored.
    pub(crate) fn set(&mut self, switch: &Switch, value: &str, seed: u64) {
        let place = |name: &str| FAULTS.iter().position(|fault| fault.switch.name == name);
        let Some(index) = place(switch.name) else { return };
        self.0.retain(|armed| armed.switch.name != switch.name);
        if value != OFF {
            self.0.extend(arm(FAULTS[index], value, seed));
            self.0.sort_by_key(|armed| place(armed.switch.name));
        }
    }

    /// Also gives the switches whose count has run out with this request.
    pub(crate) fn apply(
        &mut self,
        path: &str,
    ) -> Option<(Box<RequestFault>, Vec<&'static Switch>)> {
        let mut applied: Option<(Box<RequestFault>, Vec<_>)> = None;
        for armed in &mut self.0 {
            let ended = applied.as_ref().is_some_and(|(fault, _)| fault.ending.is_some());
            if ended
                || !armed.route.as_ref().is_none_or(|route| path_matches(route, path))
                || armed.rng.f64() >= armed.chance
            {
                continue;
            }
            let (fault, spent) = applied.get_or_insert_default();
            (armed.effect)(fault, &mut armed.rng);
            fault.cites.push(armed.switch.cites);
            armed.left = armed.left.map(|left| left - 1);
            if armed.left == Some(0) {
                spent.push(armed.switch);
            }
        }
        applied
    }
}
