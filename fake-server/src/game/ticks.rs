//! The game loop's ticks, worked out from the clock. This is the seam of `freeze`.

use std::{collections::VecDeque, time::Duration};

/// The real server averages over this many waits for its game thread.
const WAITS_AVERAGED: usize = 60;

pub struct Ticks {
    /// When the loop would have started had it never stood still.
    started: Duration,
    frozen_since: Option<Duration>,
    /// Work that was queued during this freeze, whether or not its caller still waits.
    pub pending: u32,
    waits: VecDeque<Duration>,
}

impl Ticks {
    pub fn new(now: Duration) -> Self {
        Self { started: now, frozen_since: None, pending: 0, waits: VecDeque::new() }
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen_since.is_some()
    }

    pub fn freeze(&mut self, now: Duration) {
        self.frozen_since = Some(now);
    }

    pub fn thaw(&mut self, now: Duration) {
        self.started += self.since_last(now);
        (self.frozen_since, self.pending) = (None, 0);
    }

    pub fn note_wait(&mut self, wait: Duration) {
        if self.waits.len() == WAITS_AVERAGED {
            self.waits.pop_front();
        }
        self.waits.push_back(wait);
    }

    pub fn average_wait_ms(&self) -> f64 {
        let total: Duration = self.waits.iter().sum();
        (total.as_micros() / self.waits.len().max(1) as u128) as f64 / 1000.0
    }

    pub fn since_last(&self, now: Duration) -> Duration {
        now.saturating_sub(self.frozen_since.unwrap_or(now))
    }

    /// The farm's own time.
    pub fn running_time(&self, now: Duration) -> Duration {
        self.frozen_since.unwrap_or(now).saturating_sub(self.started)
    }

    /// When the farm's time will be `running_time`.
    pub fn when(&self, running_time: Duration) -> Option<Duration> {
        (!self.is_frozen()).then(|| self.started.saturating_add(running_time))
    }

    /// Unless the boot is held, the first tick comes as the API opens.
    pub fn count(&self, now: Duration, a_second: u32) -> u64 {
        1 + (self.running_time(now).as_millis() * u128::from(a_second) / 1000) as u64
    }
}
