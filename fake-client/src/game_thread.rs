//! The game thread's ticks, computed from the clock, and what its stalls do to callers.

use runtime::{Clock, Env};
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};
use tokio::sync::watch;

const DEFAULT_TPS: i32 = 60;
/// A queued action is dropped once the last tick is this old.
const GIVE_UP_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default)]
struct Stalls {
    since: Option<Duration>,
    earlier: Duration,
}

pub struct GameThread {
    clock: Clock,
    pub tps: u32,
    /// Zero: nothing is drawn.
    pub fps: u32,
    stalls: watch::Sender<Stalls>,
    queue_depth: AtomicU64,
}

impl GameThread {
    pub fn new(clock: &Clock, env: &Env) -> Self {
        let number = |name, default: i32| env.parsed(name).unwrap_or(default);
        Self {
            clock: clock.clone(),
            tps: number("CLIENT_TPS", DEFAULT_TPS).clamp(1, DEFAULT_TPS).unsigned_abs(),
            fps: number("CLIENT_FPS", 0).max(0).unsigned_abs(),
            stalls: watch::Sender::default(),
            queue_depth: 0.into(),
        }
    }

    pub fn set_stalled(&self, stalled: bool) {
        let now = self.clock.now();
        self.stalls.send_modify(|stalls| {
            if stalled {
                stalls.since.get_or_insert(now);
            } else if let Some(since) = stalls.since.take() {
                stalls.earlier += now - since;
                self.queue_depth.store(0, Relaxed);
            }
        });
    }

    pub fn is_stalled(&self) -> bool {
        self.stalls.borrow().since.is_some()
    }

    fn tick(&self) -> Duration {
        Duration::from_secs(1) / self.tps
    }

    /// The API opens in the first tick.
    pub fn tick_count(&self) -> u64 {
        let Stalls { since, earlier } = *self.stalls.borrow();
        let ticking = since.unwrap_or(self.clock.now()).saturating_sub(earlier);
        1 + ticking.div_duration_f64(self.tick()) as u64
    }

    pub fn ms_since_last_tick(&self) -> u64 {
        let now = self.clock.now();
        let ms = match self.stalls.borrow().since {
            Some(since) => (now - since).as_millis(),
            None => now.as_millis() % self.tick().as_millis(),
        };
        ms as u64
    }

    pub async fn ticking(&self) {
        self.stalls.subscribe().wait_for(|stalls| stalls.since.is_none()).await.ok();
    }

    /// Joins the thread's queue. False if the turn has not come within `limit`.
    pub async fn turn_within(&self, limit: Duration) -> bool {
        if !self.is_stalled() {
            return true;
        }
        self.queue_depth.fetch_add(1, Relaxed);
        self.clock.timeout(limit, self.ticking()).await.is_ok()
    }

    /// Joins the thread's queue, for as long as the mod would.
    pub async fn turn(&self) -> Result<(), String> {
        let stalled_for = Duration::from_millis(self.ms_since_last_tick());
        if self.turn_within(GIVE_UP_AFTER.saturating_sub(stalled_for)).await {
            return Ok(());
        }
        Err(format!(
            "Game thread frozen: no tick for {}ms (threshold: {}ms, queueDepth={})",
            self.ms_since_last_tick(),
            GIVE_UP_AFTER.as_millis(),
            self.queue_depth.load(Relaxed),
        ))
    }
}
