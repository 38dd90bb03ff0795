//! What can slow, stop or end a boot, at each of its stages.

pub mod crash;
pub mod game_update;
pub mod hang;
pub mod slow;

use super::value::Value;
use runtime::{Process, printable};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    TimeSync,
    SmapiInstall,
    Game,
    Mods,
}

const STAGES: [(&str, Stage); 4] = [
    ("time-sync", Stage::TimeSync),
    ("smapi-install", Stage::SmapiInstall),
    ("game", Stage::Game),
    ("mods", Stage::Mods),
];

impl Stage {
    fn parse(name: &str) -> Result<Self, String> {
        let known = STAGES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        known
            .map(|(_, stage)| *stage)
            .ok_or_else(|| format!("the stages are {}", STAGES.map(|(name, _)| name).join(", ")))
    }
}

/// Where a boot ends, and its last words.
struct Stop {
    stage: Stage,
    says: Option<String>,
}

impl Stop {
    /// Reads `STAGE say:TEXT`, where `on` is the game's start.
    fn parse(
        value: &str,
        usual: impl FnOnce(Stage) -> Option<&'static str>,
    ) -> Result<Self, String> {
        let value = Value::parse(value)?;
        let stage = if value.kind == "on" { Stage::Game } else { Stage::parse(&value.kind)? };
        Ok(Self { stage, says: value.finish(usual(stage).map(Into::into))? })
    }

    fn is_reached(&self, process: &Process, stage: Stage) -> bool {
        let last_words = self.says.iter().filter(|_| self.stage == stage);
        last_words.flat_map(|text| text.lines()).for_each(|line| process.log(printable(line)));
        self.stage == stage
    }
}

/// One boot's obstacles, as the switches stood when it began.
pub struct Obstacles {
    process: Process,
    slow: Option<slow::Slow>,
    hang: Option<Stop>,
    crash: Option<Stop>,
}

impl Obstacles {
    pub fn of(process: &Process) -> Self {
        let value = |switch| process.container().switch_value(switch);
        let broken_mod = || game_update::stop(process);
        Self {
            process: process.clone(),
            slow: slow::parse(&value(&slow::SWITCH)).ok(),
            hang: hang::parse(&value(&hang::SWITCH)).ok().or_else(broken_mod),
            crash: crash::parse(&value(&crash::SWITCH)).ok(),
        }
    }

    fn delay(&self, stage: Stage) -> Duration {
        self.slow.as_ref().map_or(Duration::ZERO, |slow| slow.at(stage))
    }

    pub fn lie_at(&self, stage: Stage) -> bool {
        let mut stops = self.hang.iter().chain(&self.crash);
        !self.delay(stage).is_zero() || stops.any(|stop| stop.stage == stage)
    }

    /// Ready at once if nothing lies at this stage, and never if the boot ends there.
    pub async fn pass(&self, stage: Stage) {
        if !self.delay(stage).is_zero() {
            self.process.clock().sleep(self.delay(stage)).await;
        }
        let is_reached = |stop: &Option<Stop>| {
            stop.as_ref().is_some_and(|stop| stop.is_reached(&self.process, stage))
        };
        if is_reached(&self.crash) {
            self.process.exit(1);
        } else if !is_reached(&self.hang) {
            return;
        }
        std::future::pending().await
    }
}
