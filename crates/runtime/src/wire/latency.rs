use super::{Effect, Fault, OFF, check};
use crate::{Parameters, Switch, cite, parse_duration};
use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(3600);

pub(super) static FAULT: Fault = Fault {
    switch: Switch {
        name: "latency",
        values: &[OFF, "200ms", "1s jitter=500ms", "3s route=/status count=1"],
        default: OFF,
        parser: Some(|value| check(&FAULT, value)),
        effect: "Each request waits this long before the service sees it, give or take `jitter`.",
        cites: cite!("wire.slow"),
    },
    read,
};

fn read(parameters: &mut Parameters) -> Result<Effect, String> {
    let delay = parse_duration(parameters.head).map_err(|error| error.to_string())?;
    let jitter = parameters.duration("jitter")?.unwrap_or_default();
    if delay.max(jitter) > LONGEST {
        return Err("the most is 1h".into());
    }
    Ok(Box::new(move |fault, rng| {
        fault.delay = (delay + jitter.mul_f64(2.0 * rng.f64())).saturating_sub(jitter)
    }))
}
