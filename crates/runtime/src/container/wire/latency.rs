pub(super) use super::armed::seam;
use super::{
    WIRE,
    armed::{RequestFault, WireFault},
    limits::{Limits, limited},
};
use crate::{
    cite,
    switch::{About, Holds, Kind, Phrase, Switch, Words},
};
use fastrand::Rng;
use std::time::Duration;

const MAX_DELAY: Duration = Duration::from_secs(3600);

/// Each request waits before the service sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Latency {
    delay: Duration,
    jitter: Option<Duration>,
    limits: Limits,
}

impl Latency {
    /// Up to an hour, in real time.
    pub fn new(delay: Duration) -> Self {
        Self { delay, jitter: None, limits: Limits::default() }
    }

    /// Give or take this much.
    #[must_use]
    pub fn jitter(mut self, jitter: Duration) -> Self {
        self.jitter = Some(jitter);
        self
    }
}

limited!(Latency);

impl Switch for Latency {
    const ABOUT: About = About {
        name: "latency",
        default: "off",
        group: WIRE,
        kind: Kind::Cause,
        effect: "Each request waits this long before the service sees it, give or take `jitter`.",
        cites: cite!("wire.slow"),
    };
    const HOLDS: Holds = Holds::Rules;
    const EXAMPLES: &[&str] = &["200ms", "1s jitter=500ms", "3s route=/status count=1"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let (delay, jitter) = (words.head_as_duration()?, words.duration("jitter")?);
        if delay.max(jitter.unwrap_or_default()) > MAX_DELAY {
            return Err("the most is 1h".into());
        }
        Ok(Self { delay, jitter, limits: Limits::parse(words)? })
    }

    fn print(&self) -> Phrase {
        self.limits.print(Phrase::new(Phrase::time(self.delay)).with_time("jitter", self.jitter))
    }
}

impl WireFault for Latency {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn apply(&self, request: &mut RequestFault, rng: &mut Rng) {
        let jitter = self.jitter.unwrap_or_default();
        request.delay = (self.delay + jitter.mul_f64(2.0 * rng.f64())).saturating_sub(jitter);
    }
}
