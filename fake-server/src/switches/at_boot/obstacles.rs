//! What slows, stops or ends one boot, at each of its stages.

use super::{BootCrash, BootHang, BootStage, GameUpdate, SlowBoot, stage::Stop};
use runtime::{Process, printable};
use std::time::Duration;

/// As the switches stood when the boot began.
pub struct Obstacles {
    process: Process,
    slow: Option<SlowBoot>,
    hang: Option<Stop>,
    crash: Option<Stop>,
}

impl Obstacles {
    pub fn of(process: &Process) -> Self {
        let broken_mod = || process.switch::<GameUpdate>().map(|_| GameUpdate::stop(process));
        Self {
            process: process.clone(),
            slow: process.switch(),
            hang: process.switch().map(BootHang::stop).or_else(broken_mod),
            crash: process.switch().map(BootCrash::stop),
        }
    }

    fn delay(&self, stage: BootStage) -> Duration {
        self.slow.map_or(Duration::ZERO, |slow| slow.delay_at(stage))
    }

    pub fn lie_at(&self, stage: BootStage) -> bool {
        let mut stops = self.hang.iter().chain(&self.crash);
        !self.delay(stage).is_zero() || stops.any(|stop| stop.stage == stage)
    }

    /// Ready at once if nothing lies at this stage, and never if the boot ends there.
    pub async fn pass(&self, stage: BootStage) {
        if !self.delay(stage).is_zero() {
            self.process.clock().sleep(self.delay(stage)).await;
        }
        let is_here = |stop: &&Stop| stop.stage == stage;
        let crash = self.crash.as_ref().filter(is_here);
        let Some(stop) = crash.or(self.hang.as_ref().filter(is_here)) else { return };
        for line in stop.says.iter().flat_map(|text| text.lines()) {
            self.process.log(printable(line));
        }
        if crash.is_some() {
            self.process.exit(1);
        }
        std::future::pending().await
    }
}
