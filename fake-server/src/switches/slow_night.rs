use super::{SAVES, inflict};
use crate::{game::Hold, log::whole_ms, server::Server};
use farm::Fault;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

const MIN_NIGHT: Duration = Duration::from_secs(1);
const MAX_NIGHT: Duration = Duration::from_secs(366 * 24 * 3600);

/// A healthy night takes time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlowNight {
    takes: Duration,
    block: Option<Duration>,
}

impl SlowNight {
    /// Each night takes this long on the fake's clock, from a second to 366 days.
    pub fn new(takes: Duration) -> Self {
        Self { takes, block: None }
    }

    /// It first holds the game thread for this long, on top.
    #[must_use]
    pub fn block(mut self, block: Duration) -> Self {
        self.block = Some(block);
        self
    }
}

impl Switch for SlowNight {
    const ABOUT: About = About {
        name: "slow-night",
        default: "off",
        group: SAVES,
        kind: Kind::Cause,
        effect: "Each night takes this long. No snapshot is taken meanwhile, so /status keeps \
                 showing the evening, while /health says at once that the game is not available. \
                 `block=` adds a time at the start during which the game thread is held. `off` \
                 brings the morning.",
        cites: cite!("server.slow-night", "server.slow-night-length"),
    };
    const EXAMPLES: &[&str] = &["20s", "20s block=8s", "40m"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let (takes, block) = (words.head_as_duration()?, words.duration("block")?);
        if takes < MIN_NIGHT || takes.max(block.unwrap_or_default()) > MAX_NIGHT {
            return Err("a night takes from 1s to 366d".into());
        }
        Ok(Self { takes, block })
    }

    fn print(&self) -> Phrase {
        Phrase::new(Phrase::time(self.takes)).with_time("block", self.block)
    }
}

pub(super) fn seam(server: &Server, fault: Option<&SlowNight>) {
    server.game().night_blocks = fault.and_then(|night| night.block).unwrap_or_default();
    server.game().night_blocks_until = Duration::ZERO;
    server.game().hold(Hold::Night, false);
    inflict(server, Fault::SlowNight(fault.map_or(0, |night| whole_ms(night.takes))));
}
