//! The fakes' time: real or manual, and able to jump from one timer to the next.

mod jump;
mod sleep;
mod stride;

pub use jump::JumpProgress;
pub use sleep::Sleep;
pub use stride::Stride;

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
const NOT_PAUSED: u64 = u64::MAX;

/// Whether the fakes' time passes by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClockMode {
    /// Time passes as on the wall, and can also be advanced.
    #[default]
    Real,
    /// Time moves only when it is advanced.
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
    times_given_up: AtomicU64,
    jumps: jump::Jumps,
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
            times_given_up: 0.into(),
            jumps: jump::Jumps::default(),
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

    pub fn is_paused(&self) -> bool {
        self.pause.since.load(Relaxed) != NOT_PAUSED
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

    /// Returns once the fakes have nothing left to say to each other without time passing, or gives up on traffic
    /// that does not end. [`Self::settling`] tells which.
    pub async fn settle(&self) {
        let (mut quiet, began) = (0, Instant::now());
        for round in 0..MAX_ROUNDS {
            if round >= MAX_SLOW_ROUNDS && began.elapsed() >= PATIENCE {
                break;
            }
            let before = self.timeline.activity.load(Relaxed);
            tokio::task::yield_now().await;
            quiet = if self.timeline.activity.load(Relaxed) == before { quiet + 1 } else { 0 };
            let calling = self.timeline.calls_in_flight.load(Relaxed) > 0;
            if quiet >= if calling { QUIET_ROUNDS_DURING_A_CALL } else { QUIET_ROUNDS } {
                return;
            }
        }
        if quiet < QUIET_ROUNDS {
            self.timeline.times_given_up.fetch_add(1, Relaxed);
        }
    }

    /// The outcome of a command, and whether every [`Self::settle`] came to rest while it ran.
    pub async fn settling<T>(&self, command: impl Future<Output = T>) -> (T, bool) {
        let before = self.timeline.times_given_up.load(Relaxed);
        (command.await, self.timeline.times_given_up.load(Relaxed) == before)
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
        assert_eq!(clock.settling(clock.settle()).await, ((), false));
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
