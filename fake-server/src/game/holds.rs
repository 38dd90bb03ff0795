//! What stops the game thread, or only its snapshots.

use super::Game;
use crate::log::whole_ms;
use hyper::header::HeaderValue;
use std::time::Duration;

/// The thread runs once nothing holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Freeze,
    /// The change of day.
    Night,
    /// The first tick is still to come.
    Launch,
}

impl Game {
    pub fn hold(&mut self, hold: Hold, held: bool) {
        if held {
            self.holds.insert(hold);
        } else {
            self.holds.remove(&hold);
        }
        self.set_frozen(!self.holds.is_empty());
    }

    pub fn is_launching(&self) -> bool {
        self.holds.contains(&Hold::Launch)
    }

    /// The first tick takes the first snapshot.
    pub fn set_launching(&mut self, launching: bool) {
        if launching == self.is_launching() {
            return;
        }
        self.hold(Hold::Launch, launching);
        if launching {
            self.snapshot.version = 0;
            self.snapshot.forget_bodies();
        } else {
            self.take_snapshot();
        }
    }

    /// `None` before the first tick.
    pub fn ms_since_last_tick(&self) -> Option<u64> {
        (!self.is_launching()).then(|| whole_ms(self.ticks.since_last(self.now())))
    }

    /// `None` before the first snapshot.
    pub fn snapshot_age(&mut self, now: Duration) -> Option<HeaderValue> {
        (!self.is_launching()).then(|| {
            self.roll_snapshot(now);
            self.snapshot.age_header(now)
        })
    }

    pub fn takes_snapshots(&self) -> bool {
        !self.ticks.is_frozen() && !self.farm.faults().is_night_held()
    }

    pub fn is_held_by(&self, hold: Hold) -> bool {
        self.holds.contains(&hold)
    }

    /// How long it is until the morning, if nothing else holds the thread.
    pub fn night_left(&self) -> Option<Duration> {
        let morning_ms = self.farm.faults().morning_due()?;
        let asleep = Duration::from_millis(morning_ms.saturating_sub(self.farm.clock().now_ms()));
        Some(self.night_blocks_until.saturating_sub(self.now()) + asleep)
    }

    fn set_frozen(&mut self, frozen: bool) {
        if frozen == self.ticks.is_frozen() {
            return;
        }
        self.catch_up();
        self.snapshot().forget_bodies();
        let now = self.now();
        if frozen {
            self.ticks.freeze(now);
        } else {
            self.ticks.thaw(now);
            self.snapshot.resume(now);
            self.signals.thawed.notify_waiters();
        }
        self.trace_lobby();
        self.announce_snapshot();
        self.signals.rescheduled.notify_waiters();
    }

    /// Call it when a command has begun a night or ended one.
    pub(super) fn notice_night(&mut self) {
        if self.farm.faults().is_night_held() {
            self.log.event("snapshot_skipped_newday", serde_json::Value::Null);
            self.night_blocks_until = self.now() + self.night_blocks;
            self.signals.night_began.notify_one();
            self.has_woken = true;
        } else {
            self.snapshot.resume(self.now());
        }
        self.announce_snapshot();
    }
}
