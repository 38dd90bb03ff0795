//! The process's time, the game's ten-minute steps, the pause and the host's bedtime.

use crate::calendar::{DAYS_PER_YEAR, DEFAULT_MS_PER_GAME_MINUTE};
use crate::outcome::Refusal;

/// One command may run a busy farm this far, so that a slip of the finger cannot hang it.
const MAX_BUSY_ADVANCE_MS: u64 = 14 * 24 * 60 * 60 * 1000;
const MAX_GAME_DAYS_PER_ADVANCE: u64 = 13 * DAYS_PER_YEAR as u64;
const STEPS_PER_DAY: u64 = 120;
/// An empty farm pauses only up to this time; later it runs on, until the host passes out.
const LAST_PAUSED_TIME: u32 = 2500;

#[derive(Clone, Debug)]
pub struct Clock {
    now_ms: u64,
    ms_per_game_minute: u32,
    step_elapsed_ms: u64,
    is_paused: bool,
    bedtime_ms: Option<u64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            now_ms: 0,
            ms_per_game_minute: DEFAULT_MS_PER_GAME_MINUTE,
            step_elapsed_ms: 0,
            is_paused: false,
            bedtime_ms: None,
        }
    }
}

impl Clock {
    /// Time since the process started.
    pub fn now_ms(&self) -> u64 {
        self.now_ms
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub(crate) fn ms_per_game_minute(&self) -> u32 {
        self.ms_per_game_minute
    }

    /// How much of the current ten game minutes has passed.
    pub(crate) fn step_elapsed_ms(&self) -> u64 {
        self.step_elapsed_ms
    }

    /// When the host, following the players, is in bed.
    pub(crate) fn bedtime_ms(&self) -> Option<u64> {
        self.bedtime_ms
    }

    /// When the next ten game minutes begin, if the game runs on.
    pub(crate) fn next_step_ms(&self) -> u64 {
        self.now_ms + self.step_ms().saturating_sub(self.step_elapsed_ms)
    }

    pub(crate) fn has_reached(&self, at: Option<u64>) -> bool {
        at.is_some_and(|at| at <= self.now_ms)
    }

    /// How far one command may advance a farm that runs.
    pub(crate) fn max_busy_advance_ms(&self) -> u64 {
        MAX_BUSY_ADVANCE_MS.min(MAX_GAME_DAYS_PER_ADVANCE * STEPS_PER_DAY * self.step_ms())
    }

    /// The time after `ms` more, unless that is too far for one command.
    pub(crate) fn after(&self, ms: u64, limit: Option<u64>) -> Result<u64, Refusal> {
        if let Some(limit) = limit.filter(|limit| ms > *limit) {
            return Err(Refusal::other(format!(
                "On a running farm the clock advances by at most {} s at a time",
                limit / 1000
            )));
        }
        // Half the range is left for the timers that are set from now on.
        let until = self.now_ms.checked_add(ms).filter(|until| *until < u64::MAX / 2);
        until.ok_or_else(|| Refusal::other("The clock cannot go that far"))
    }

    pub(crate) fn pass_to(&mut self, at: u64, is_game_running: bool) {
        if is_game_running {
            self.step_elapsed_ms += at - self.now_ms;
        }
        self.now_ms = at;
    }

    pub(crate) fn restart_step(&mut self) {
        self.step_elapsed_ms = 0;
    }

    pub(crate) fn set_speed(&mut self, ms_per_game_minute: u32) {
        self.ms_per_game_minute = ms_per_game_minute.max(1);
    }

    pub(crate) fn pause(&mut self) {
        self.is_paused = true;
    }

    pub(crate) fn resume(&mut self) {
        self.is_paused = false;
    }

    pub(crate) fn pause_unless_late(&mut self, time_of_day: u32) {
        self.is_paused = time_of_day <= LAST_PAUSED_TIME;
    }

    /// A host who is already on the way keeps the earlier time.
    pub(crate) fn plan_bedtime(&mut self, delay_ms: u32) {
        self.bedtime_ms.get_or_insert(self.now_ms + u64::from(delay_ms));
    }

    pub(crate) fn cancel_bedtime(&mut self) {
        self.bedtime_ms = None;
    }

    fn step_ms(&self) -> u64 {
        u64::from(self.ms_per_game_minute) * 10
    }
}
