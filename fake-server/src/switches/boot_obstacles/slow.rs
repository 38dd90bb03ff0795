//! A small host boots slowly.

use super::{STAGES, Stage};
use runtime::{Parameters, Switch, cite, parse_duration};
use std::time::Duration;

pub static SWITCH: Switch = Switch {
    name: "slow-boot",
    values: &["off", "6m", "90s stage=smapi-install"],
    default: "off",
    parser: Some(|value| parse(value).map(drop)),
    effect: "Each boot takes this long before the API opens: spread over its stages, or all at one stage= \
             (time-sync, smapi-install, game, mods). A flip restarts the server.",
    cites: cite!("fault.slow-boot"),
};

pub(super) struct Slow {
    takes: Duration,
    only: Option<Stage>,
}

impl Slow {
    pub fn at(&self, stage: Stage) -> Duration {
        match self.only {
            None => self.takes / STAGES.len() as u32,
            Some(only) if only == stage => self.takes,
            Some(_) => Duration::ZERO,
        }
    }
}

pub(super) fn parse(value: &str) -> Result<Slow, String> {
    let mut parameters = Parameters::parse(value)?;
    let takes = parse_duration(parameters.head).map_err(|error| error.to_string())?;
    let only = parameters.text("stage").map(Stage::parse).transpose()?;
    parameters.finish().map(|()| Slow { takes, only })
}
