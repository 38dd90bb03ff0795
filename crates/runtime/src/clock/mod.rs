//! The fakes' time: real or manual, and able to jump from one timer to the next.

mod sleep;

pub use sleep::Sleep;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    task::Waker,
    time::{Duration, Instant},
};

/// Each round lets the runtime poll its sockets once. A message between fakes needs at most three.
const QUIET_ROUNDS: u32 = 5;
/// While one fake waits for another's answer, outside traffic may delay it by further rounds.
const QUIET_ROUNDS_DURING_A_CALL: u32 = 64;
const MAX_ROUNDS: u32 = 10_000;
/// Outside callers can keep every round busy and slow. A whole boot fits into this many rounds.
const MAX_SLOW_ROUNDS: u32 = 64;
const PATIENCE: Duration = Duration::from_secs(1);
const LAST_PERIODS_OF_A_JUMP: u32 = 30;
const NOT_PAUSED: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClockMode {
    #[default]
    Real,
    /// Time moves only by [`Clock::advance`].
    Manual,
}

impl std::str::FromStr for ClockMode {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "real" => Ok(Self::Real),
            "manual" => Ok(Self::Manual),
            _ => Err("the clock is real or manual"),
        }
    }
}

/// A timeout ran out.
#[derive(Debug, PartialEq, Eq)]
pub struct Elapsed;

/// All times are nanoseconds since the timeline began.
struct Timeline {
    mode: ClockMode,
    began: Instant,
    began_on_the_wall: Mutex<Timestamp>,
    skipped: AtomicU64,
    /// By deadline, then by age, so that equal deadlines fire in a fixed order.
    timers: Mutex<BTreeMap<(u64, u64), Waker>>,
    next_timer: AtomicU64,
    /// Changes whenever pending timers must work out their deadlines again.
    generation: AtomicU64,
    activity: AtomicU64,
    calls_in_flight: AtomicU64,
    left_of_advance: AtomicU64,
    advancing: tokio::sync::Mutex<()>,
}

/// One reading of the system's clock, which any view can interpret.
#[derive(Clone, Copy)]
pub(crate) struct Moment(u64);

struct Pause {
    since: AtomicU64,
    lost: AtomicU64,
}

/// A view of the timeline with its own zero. Cheap to clone.
#[derive(Clone)]
pub struct Clock {
    timeline: Arc<Timeline>,
    pause: Arc<Pause>,
    zero: u64,
}

fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl Timeline {
    fn now(&self) -> u64 {
        let passed = if self.mode == ClockMode::Real { nanos(self.began.elapsed()) } else { 0 };
        passed + self.skipped.load(Relaxed)
    }

    fn wake_all(&self) {
        self.generation.fetch_add(1, Relaxed);
        self.timers.lock().values().for_each(Waker::wake_by_ref);
    }
}

impl Clock {
    pub fn new(mode: ClockMode) -> Self {
        let timeline = Timeline {
            mode,
            began: Instant::now(),
            began_on_the_wall: Mutex::new(Timestamp::now()),
            skipped: 0.into(),
            timers: Mutex::default(),
            next_timer: 0.into(),
            generation: 0.into(),
            activity: 0.into(),
            calls_in_flight: 0.into(),
            left_of_advance: 0.into(),
            advancing: tokio::sync::Mutex::default(),
        };
        Self::view(Arc::new(timeline))
    }

    fn view(timeline: Arc<Timeline>) -> Self {
        Self {
            timeline,
            pause: Arc::new(Pause { since: NOT_PAUSED.into(), lost: 0.into() }),
            zero: 0,
        }
    }

    /// A view that pauses without pausing this one.
    pub(crate) fn pausable(&self) -> Self {
        Self::view(self.timeline.clone())
    }

    /// A view whose zero is now.
    pub fn restarted(&self) -> Self {
        Self { zero: self.zero + nanos(self.now()), ..self.clone() }
    }

    pub fn mode(&self) -> ClockMode {
        self.timeline.mode
    }

    /// The time since this view's zero; for a process, its uptime. It stands still while the host sleeps.
    pub fn now(&self) -> Duration {
        self.at(self.moment())
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment(self.timeline.now())
    }

    pub(crate) fn at(&self, moment: Moment) -> Duration {
        let running = moment.0.min(self.pause.since.load(Relaxed));
        Duration::from_nanos(running.saturating_sub(self.pause.lost.load(Relaxed) + self.zero))
    }

    /// The date and time, which go on while the host sleeps.
    pub fn wall(&self) -> Timestamp {
        self.wall_at(self.moment())
    }

    pub(crate) fn wall_at(&self, moment: Moment) -> Timestamp {
        *self.timeline.began_on_the_wall.lock() + Duration::from_nanos(moment.0)
    }

    /// Undoes what `advance` did to the date.
    pub(crate) fn rejoin_the_real_date(&self) {
        *self.timeline.began_on_the_wall.lock() =
            Timestamp::now() - Duration::from_nanos(self.timeline.now());
    }

    pub(crate) fn set_paused(&self, paused: bool) {
        let now = self.timeline.now();
        match (paused, self.pause.since.load(Relaxed)) {
            (true, NOT_PAUSED) => self.pause.since.store(now, Relaxed),
            (true, _) | (false, NOT_PAUSED) => return,
            (false, since) => {
                self.pause.lost.fetch_add(now - since, Relaxed);
                self.pause.since.store(NOT_PAUSED, Relaxed);
            }
        }
        self.timeline.wake_all();
    }

    pub fn sleep_until(&self, deadline: Duration) -> Sleep {
        Sleep::new(self.clone(), deadline)
    }

    pub fn sleep(&self, duration: Duration) -> Sleep {
        self.sleep_until(self.now().saturating_add(duration))
    }

    pub async fn timeout<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = T>,
    ) -> Result<T, Elapsed> {
        tokio::select! {
            biased;
            done = pin!(work) => Ok(done),
            () = self.sleep(limit) => Err(Elapsed),
        }
    }

    /// Jumps ahead. Each timer on the way fires at its own time, and what it sets off ends before the next.
    pub async fn advance(&self, duration: Duration) {
        let timeline = &self.timeline;
        let _one_at_a_time = timeline.advancing.lock().await;
        let mut left = nanos(duration);
        loop {
            self.settle().await;
            let mut timers = timeline.timers.lock();
            let gap = |deadline: u64| deadline.saturating_sub(timeline.now());
            let Some(first) = timers.first_entry().filter(|first| gap(first.key().0) <= left)
            else {
                break;
            };
            let gap = gap(first.key().0);
            timeline.skipped.fetch_add(gap, Relaxed);
            left -= gap;
            timeline.left_of_advance.store(left, Relaxed);
            let deadline = first.key().0;
            while let Some(due) = timers.first_entry().filter(|timer| timer.key().0 == deadline) {
                due.remove().wake();
            }
        }
        timeline.skipped.fetch_add(left, Relaxed);
        timeline.left_of_advance.store(0, Relaxed);
        timeline.wake_all();
        self.settle().await;
    }

    /// What is left of the jump that is under way, but for its last periods. A frequent timer may hurry through that.
    pub fn skippable(&self, period: Duration) -> Duration {
        let left = Duration::from_nanos(self.timeline.left_of_advance.load(Relaxed));
        left.saturating_sub(period.saturating_mul(LAST_PERIODS_OF_A_JUMP))
    }

    /// Returns once the fakes have nothing left to say to each other without time passing.
    pub async fn settle(&self) {
        let (mut quiet, began) = (0, Instant::now());
        for round in 0..MAX_ROUNDS {
            if round >= MAX_SLOW_ROUNDS && began.elapsed() >= PATIENCE {
                return;
            }
            let before = self.timeline.activity.load(Relaxed);
            tokio::task::yield_now().await;
            quiet = if self.timeline.activity.load(Relaxed) == before { quiet + 1 } else { 0 };
            let calling = self.timeline.calls_in_flight.load(Relaxed) > 0;
            if quiet >= if calling { QUIET_ROUNDS_DURING_A_CALL } else { QUIET_ROUNDS } {
                return;
            }
        }
    }

    /// Tells `settle` that work between fakes is still going on.
    pub(crate) fn note_activity(&self) {
        self.timeline.activity.fetch_add(1, Relaxed);
    }

    /// Makes `settle` more patient until the guard is dropped.
    pub(crate) fn call_in_flight(&self) -> impl Drop + use<> {
        struct Guard(Arc<Timeline>);
        impl Drop for Guard {
            fn drop(&mut self) {
                self.0.calls_in_flight.fetch_sub(1, Relaxed);
            }
        }
        self.timeline.calls_in_flight.fetch_add(1, Relaxed);
        Guard(self.timeline.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test]
    async fn advance_fires_chained_timers_each_at_its_own_time() {
        let clock = Clock::new(ClockMode::Manual);
        let chain = tokio::spawn({
            let clock = clock.clone();
            async move {
                clock.sleep(SECOND).await;
                clock.sleep(2 * SECOND).await;
                clock.now()
            }
        });
        clock.advance(10 * SECOND).await;
        assert_eq!((chain.await.unwrap(), clock.now()), (3 * SECOND, 10 * SECOND));
    }

    #[tokio::test]
    async fn a_paused_view_loses_the_time_and_keeps_its_timers() {
        let clock = Clock::new(ClockMode::Manual);
        let view = clock.pausable();
        let timer = tokio::spawn(view.sleep(2 * SECOND));
        view.set_paused(true);
        clock.advance(60 * SECOND).await;
        view.set_paused(false);
        clock.advance(SECOND).await;
        assert!(!timer.is_finished());
        clock.advance(SECOND).await;
        assert!(timer.is_finished());
    }

    #[tokio::test]
    async fn settling_gives_up_on_traffic_that_never_ends() {
        let (clock, rounds) = (Clock::new(ClockMode::Manual), Arc::new(AtomicU64::new(0)));
        let (busy, counted) = (clock.clone(), rounds.clone());
        tokio::spawn(async move {
            loop {
                if counted.fetch_add(1, Relaxed) == 0 {
                    std::thread::sleep(PATIENCE);
                }
                busy.note_activity();
                tokio::task::yield_now().await;
            }
        });
        clock.settle().await;
        assert!(rounds.load(Relaxed).abs_diff(MAX_SLOW_ROUNDS.into()) <= 1);
    }

    #[tokio::test]
    async fn a_real_clock_jumps_too() {
        let clock = Clock::new(ClockMode::Real);
        let timer = tokio::spawn(clock.sleep(3600 * SECOND));
        clock.advance(3600 * SECOND).await;
        assert!(timer.is_finished());
    }
}
