//! Moves the clock ahead from timer to timer, until it is there or somebody interrupts it.

use super::{Clock, Timeline, nanos};
use crate::{Error, Interruption};
use parking_lot::Mutex;
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};
use tokio::sync::{Notify, futures::Notified};

const LAST_PERIODS_OF_A_JUMP: u32 = 30;

#[derive(Default)]
pub(super) struct Jumps {
    turn: tokio::sync::Mutex<()>,
    /// Of the jump that is under way, in nanoseconds. Both are 0 without one.
    whole: AtomicU64,
    pub left: AtomicU64,
    /// The timer that the jump has just fired, if it was the only one.
    pub fired_alone: Mutex<Option<u64>>,
    /// How far that timer's stride has moved the clock.
    pub strode: AtomicU64,
    /// The latest, with its number.
    interruption: Mutex<Option<(u64, Interruption)>>,
    cut_short: Notify,
}

/// How far a jump has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JumpProgress {
    pub done: Duration,
    pub wanted: Duration,
}

/// Ends the jump also when its future is dropped midway.
struct UnderWay<'a>(&'a Timeline);

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.end_jump();
    }
}

impl Timeline {
    fn end_jump(&self) {
        self.jumps.whole.store(0, Relaxed);
        *self.jumps.fired_alone.lock() = None;
        if self.jumps.left.swap(0, Relaxed) > 0 {
            self.jumps.cut_short.notify_waiters();
            self.wake_all();
        }
    }

    /// Moves on to the first timers and fires them. Returns how far that was, or `None` if it is past `reach`.
    fn fire_next(&self, reach: u64) -> Option<u64> {
        let mut timers = self.timers.lock();
        let (deadline, first) = *timers.first_key_value()?.0;
        let gap = Some(deadline.saturating_sub(self.now())).filter(|gap| *gap <= reach)?;
        self.skipped.fetch_add(gap, Relaxed);
        let is_alone = timers.keys().nth(1).is_none_or(|(next, _)| *next != deadline);
        *self.jumps.fired_alone.lock() = is_alone.then_some(first);
        while let Some(due) = timers.first_entry().filter(|timer| timer.key().0 == deadline) {
            due.remove().wake();
        }
        Some(gap)
    }
}

impl Clock {
    /// A jump without a limit, for a caller that does not mind an interruption.
    pub async fn advance(&self, duration: Duration) {
        self.jump(duration, || None).await.ok();
    }

    /// Jumps ahead. Each timer on the way fires at its own time, and what it sets off ends before the next.
    /// `limit` says, before each step, how much may be left.
    pub(crate) async fn jump(
        &self,
        wanted: Duration,
        limit: impl Fn() -> Option<Duration>,
    ) -> Result<(), Error> {
        let (timeline, jumps) = (&*self.timeline, &self.timeline.jumps);
        let before = *jumps.interruption.lock();
        let _one_at_a_time = jumps.turn.lock().await;
        let _under_way = UnderWay(timeline);
        let mut left = nanos(wanted);
        // The jump before may have been dropped in the middle.
        jumps.strode.store(0, Relaxed);
        loop {
            self.settle().await;
            *jumps.fired_alone.lock() = None;
            left -= jumps.strode.swap(0, Relaxed);
            let done = wanted.saturating_sub(Duration::from_nanos(left));
            let latest = *jumps.interruption.lock();
            if let Some((_, by)) = latest.filter(|_| latest != before) {
                return Err(Error::JumpCutShort { done, wanted, by });
            }
            match limit().filter(|limit| nanos(*limit) < left) {
                Some(limit) if done.is_zero() => {
                    return Err(Error::JumpTooLong { limit, farm_runs: true });
                }
                Some(_) => {
                    return Err(Error::JumpCutShort {
                        done,
                        wanted,
                        by: Interruption::FarmStarted,
                    });
                }
                None => {}
            }
            let Some(gap) = timeline.fire_next(left) else { break };
            left -= gap;
            jumps.whole.store(nanos(wanted), Relaxed);
            jumps.left.store(left, Relaxed);
        }
        timeline.skipped.fetch_add(left, Relaxed);
        jumps.left.store(0, Relaxed);
        timeline.wake_all();
        self.settle().await;
        Ok(())
    }

    /// Ends the jump that is under way, and those that wait for their turn. Returns how far it had come.
    pub fn interrupt(&self, by: Interruption) -> Option<JumpProgress> {
        let progress = self.jump_progress();
        let mut latest = self.timeline.jumps.interruption.lock();
        *latest = Some((latest.map_or(0, |(number, _)| number + 1), by));
        self.timeline.end_jump();
        progress
    }

    pub fn is_jumping(&self) -> bool {
        self.timeline.jumps.whole.load(Relaxed) > 0
    }

    pub fn jump_progress(&self) -> Option<JumpProgress> {
        let Jumps { whole, left, .. } = &self.timeline.jumps;
        let [wanted, left] = [whole, left].map(|it| Duration::from_nanos(it.load(Relaxed)));
        (!wanted.is_zero()).then(|| JumpProgress { done: wanted.saturating_sub(left), wanted })
    }

    /// What is left of the jump that is under way, but for its last periods. A frequent timer may hurry through
    /// that, and must then be set anew at [`Self::jump_cut_short`].
    pub fn skippable(&self, period: Duration) -> Duration {
        let left = Duration::from_nanos(self.timeline.jumps.left.load(Relaxed));
        left.saturating_sub(period.saturating_mul(LAST_PERIODS_OF_A_JUMP))
    }

    /// Resolves when a jump next ends early.
    pub fn jump_cut_short(&self) -> Notified<'_> {
        self.timeline.jumps.cut_short.notified()
    }

    /// Sleeps for one period of something that only repeats, and through most of a long jump.
    pub async fn sleep_period(&self, period: Duration) {
        tokio::select! {
            biased;
            () = self.sleep(period.max(self.skippable(period))) => {}
            () = self.jump_cut_short() => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ClockMode;
    use std::sync::Arc;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test]
    async fn a_timer_that_hurried_gets_its_period_back_when_the_jump_is_cut_short() {
        let (clock, beats) = (Clock::new(ClockMode::Manual), Arc::new(AtomicU64::new(0)));
        let (beating, counted) = (clock.clone(), beats.clone());
        tokio::spawn(async move {
            loop {
                beating.sleep_period(SECOND).await;
                counted.fetch_add(1, Relaxed);
            }
        });
        let interrupt = async {
            clock.sleep(10 * SECOND).await;
            clock.interrupt(Interruption::Stop)
        };
        let (done, wanted) = (10 * SECOND, 1000 * SECOND);
        let (first, queued, progress) = tokio::join!(biased; clock.jump(wanted, || None), clock.jump(SECOND, || None), interrupt);
        assert_eq!(first, Err(Error::JumpCutShort { done, wanted, by: Interruption::Stop }));
        assert!(matches!(queued, Err(Error::JumpCutShort { done: Duration::ZERO, .. })));
        assert_eq!((progress, clock.now()), (Some(JumpProgress { done, wanted }), done));

        let before = beats.load(Relaxed);
        clock.advance(5 * SECOND).await;
        assert_eq!((beats.load(Relaxed) - before, clock.jump_progress()), (5, None));
    }
}
