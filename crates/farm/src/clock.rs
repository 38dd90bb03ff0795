//! Time: what falls due next, the ten-minute steps, and the pause.

use observations::cite;

use crate::calendar::{DAY_START, DAYS_PER_YEAR, PASS_OUT_TIME, ten_minutes_after};
use crate::{Answer, Farm, Level, Refusal};

/// One command may run a busy farm this far, so that a slip of the finger cannot hang it.
const MAX_BUSY_ADVANCE_MS: u64 = 14 * 24 * 60 * 60 * 1000;
const MAX_GAME_DAYS_PER_ADVANCE: u64 = 13 * DAYS_PER_YEAR as u64;
const STEPS_PER_DAY: u64 = 120;
/// An empty farm pauses only up to this time; later it runs on, until the host passes out.
const LAST_PAUSED_TIME: u32 = 2500;

impl Farm {
    /// The `now_ms` at which something happens next. None while nothing will.
    pub fn next_due(&self) -> Option<u64> {
        [self.next_clock_step(), self.bedtime_ms, self.next_bot_turn(), self.service_due()]
            .into_iter()
            .chain([self.morning_due()])
            .flatten()
            .min()
    }

    /// How far one command may advance a farm that runs. None for one that pauses.
    pub fn max_advance_ms(&self) -> Option<u64> {
        let limit =
            MAX_BUSY_ADVANCE_MS.min(MAX_GAME_DAYS_PER_ADVANCE * STEPS_PER_DAY * self.step_ms());
        (self.world.is_some() && self.never_pauses()).then_some(limit)
    }

    pub(crate) fn advance(&mut self, ms: u64) -> Result<Answer, Refusal> {
        if let Some(busy_limit) = self.max_advance_ms().filter(|limit| ms > *limit) {
            return Err(Refusal::other(format!(
                "On a running farm the clock advances by at most {} s at a time",
                busy_limit / 1000
            )));
        }
        // Half the range is left for the timers that are set from now on.
        let until = self.now_ms.checked_add(ms).filter(|until| *until < u64::MAX / 2);
        let until = until.ok_or_else(|| Refusal::other("The clock cannot go that far"))?;
        let period = (u64::from(self.config.health_check_seconds) + 1) * 1000;
        let health_check_passed = self.now_ms / period < until / period;
        self.run_until(until);
        // The line sets no timer of its own, so that an idle farm costs nothing.
        if health_check_passed && self.world.is_some() {
            self.log_health_check();
        }
        Ok(Answer::Done)
    }

    pub(crate) fn run_until(&mut self, until: u64) {
        while let Some(due) = self.next_due().filter(|due| *due <= until) {
            self.pass_time_to(due.max(self.now_ms));
            if self.is_due(self.morning_due()) {
                self.end_day();
            } else if self.is_due(self.bedtime_ms) {
                self.host_goes_to_bed();
            } else if self.is_due(self.next_clock_step()) {
                self.step_clock();
            } else if self.is_due(self.service_due()) {
                self.on_due();
            } else {
                self.take_bot_turn();
            }
            self.settle();
        }
        self.pass_time_to(until);
    }

    pub(crate) fn log_health_check(&mut self) {
        self.log(Level::Info, cite!("farm.healthcheck-line"), "Healthcheck ✓");
    }

    pub(crate) fn update_pause(&mut self) {
        let Some(world) = &self.world else { return };
        if self.never_pauses() {
            self.paused = false;
        } else if !self.is_festival_day() {
            self.paused = world.time_of_day <= LAST_PAUSED_TIME;
        }
    }

    pub(crate) fn set_time(&mut self, time: i32) -> Result<Answer, Refusal> {
        let cites = cite!("farm.set-time", "farm.paused-when-empty");
        self.cite(cites);
        let valid = u32::try_from(time).ok().filter(|at| (DAY_START..=PASS_OUT_TIME).contains(at));
        let valid = valid.ok_or(Refusal::TimeOutOfRange(time))?;
        self.loaded_mut()?.time_of_day = valid;
        self.clock_elapsed_ms = 0;
        self.log(Level::Info, cites, format!("Time set to {time} via API"));
        self.on_time_changed();
        Ok(Answer::Done)
    }

    pub(crate) fn set_clock_speed(&mut self, multiplier: &str, ms_per_game_minute: u32) {
        self.ms_per_game_minute = ms_per_game_minute.max(1);
        let text = format!(
            "Clock speed set to {multiplier}x ({}ms/game-minute) via API",
            self.ms_per_game_minute
        );
        self.log(Level::Info, cite!("farm.clock-speed"), text);
    }

    fn never_pauses(&self) -> bool {
        !self.players.is_empty() || !self.host_automation || self.faults.runaway_clock
    }

    fn is_due(&self, at: Option<u64>) -> bool {
        at.is_some_and(|at| at <= self.now_ms)
    }

    fn step_ms(&self) -> u64 {
        u64::from(self.ms_per_game_minute) * 10
    }

    fn is_clock_running(&self) -> bool {
        self.world.is_some() && !self.paused && !self.saving && !self.is_clock_held()
    }

    fn next_clock_step(&self) -> Option<u64> {
        let remaining = self.step_ms().saturating_sub(self.clock_elapsed_ms);
        self.is_clock_running().then_some(self.now_ms + remaining)
    }

    fn pass_time_to(&mut self, at: u64) {
        if self.is_clock_running() {
            self.clock_elapsed_ms += at - self.now_ms;
        }
        self.now_ms = at;
    }

    fn step_clock(&mut self) {
        self.cite(cite!("farm.clock-runs"));
        self.clock_elapsed_ms = 0;
        let Some(world) = &mut self.world else { return };
        world.time_of_day = ten_minutes_after(world.time_of_day);
        if world.time_of_day == PASS_OUT_TIME {
            self.cite(cite!("farm.pass-out"));
            self.begin_night();
        } else {
            self.on_time_changed();
        }
    }
}
