//! Seeded random faults, as a scenario that repeats them.

use super::{Scenario, Step, StepKind};
use runtime::{Deployment, Error, Setting};
use std::time::Duration;

const MAX_FLIPS: u32 = 10_000;
const MAX_GAP: Duration = Duration::from_secs(600);
/// A fault lasts up to this many gaps, so that some overlap.
const MAX_FAULT: u32 = 3;

#[derive(Clone, Debug)]
pub struct Chaos {
    pub seed: u64,
    pub flips: u32,
    /// The time between two flips.
    pub every: Duration,
    /// The switches to choose from; all if empty.
    pub among: Vec<String>,
}

impl Chaos {
    /// Every fault in it ends by itself before the scenario does.
    pub fn scenario(&self, deployment: &Deployment) -> Result<Scenario, Error> {
        if !(1..=MAX_FLIPS).contains(&self.flips) || self.every.is_zero() || self.every > MAX_GAP {
            return Err(Error::Usage(format!(
                "chaos takes 1 to {MAX_FLIPS} flips, above 0 s and at most 10 minutes apart"
            )));
        }
        let chosen =
            self.among.iter().map(|name| deployment.switch(name)).collect::<Result<Vec<_>, _>>()?;
        let switches: Vec<_> = if chosen.is_empty() { deployment.switches() } else { chosen };
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let mut flip = || {
            let switch = switches[rng.usize(..switches.len())];
            let value = rng.choice(switch.faults().collect::<Vec<_>>()).unwrap_or(switch.default);
            StepKind::Set(
                Setting::new(switch.name, value).lasting(self.every * rng.u32(1..=MAX_FAULT)),
            )
        };
        let mut timeline: Vec<_> =
            (0..self.flips).map(|index| (self.every * index, flip())).collect();
        timeline.push((self.every * (self.flips + MAX_FAULT), StepKind::Wait));
        Ok(Scenario {
            steps: timeline
                .into_iter()
                .zip(2..)
                .map(|((at, kind), line)| Step { at, kind, line })
                .collect(),
        })
    }
}
