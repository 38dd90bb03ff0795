//! Lets the one busy timer of a jump go from deadline to deadline, without settling in between.

use super::{Clock, Moment, nanos};
use std::{
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

/// Callers from outside wait about this long for their turn.
const MAX_LENGTH: Duration = Duration::from_millis(1);
const SKIPS_BETWEEN_LOOKS: u32 = 32;

/// A stretch of a jump in which no other timer is due, and all other tasks are at rest. Its holder must let go of
/// it before any `await`, and as soon as it has woken a task.
pub struct Stride<'a> {
    clock: &'a Clock,
    /// When the next other timer is due.
    horizon: u64,
    began: Instant,
    skips: u32,
}

impl Clock {
    /// Like [`Self::sleep_until`]. Gives a stride if a jump has fired this timer, and no other with it.
    pub async fn sleep_then_stride(&self, deadline: Duration) -> Option<Stride<'_>> {
        let sleep = self.sleep_until(deadline);
        let id = sleep.id;
        sleep.await;
        self.timeline.jumps.fired_alone.lock().take_if(|fired| *fired == id)?;
        let next = self.timeline.timers.lock().keys().next().copied();
        let horizon = next.map_or(u64::MAX, |(at, _)| at);
        Some(Stride { clock: self, horizon, began: Instant::now(), skips: 0 })
    }
}

impl Stride<'_> {
    /// Moves the clock there, as the jump would for a timer, and gives the time. `None` if it takes a timer after all.
    pub fn skip_to(&mut self, deadline: Duration) -> Option<Duration> {
        self.skips += 1;
        if self.skips.is_multiple_of(SKIPS_BETWEEN_LOOKS) && self.began.elapsed() > MAX_LENGTH {
            return None;
        }
        let Clock { timeline, pause, zero } = self.clock;
        let at = nanos(deadline).saturating_add(zero + pause.lost.load(Relaxed));
        let now = timeline.now();
        let gap = at.saturating_sub(now);
        if at >= self.horizon || gap > timeline.jumps.left.load(Relaxed) {
            return None;
        }
        timeline.skipped.fetch_add(gap, Relaxed);
        timeline.jumps.left.fetch_sub(gap, Relaxed);
        timeline.jumps.strode.fetch_add(gap, Relaxed);
        Some(self.clock.at(Moment(now + gap)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ClockMode;
    use parking_lot::Mutex;
    use std::sync::Arc;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test]
    async fn a_stride_stops_for_other_timers_and_at_the_end_of_the_jump() {
        let (clock, seen) = (Clock::new(ClockMode::Manual), Arc::new(Mutex::new(String::new())));
        let (other, noted) = (clock.sleep(4 * SECOND), seen.clone());
        tokio::spawn(async move {
            other.await;
            *noted.lock() += " other";
        });
        let (busy, noted) = (clock.clone(), seen.clone());
        tokio::spawn(async move {
            loop {
                let mut stride = busy.sleep_then_stride(busy.now() + SECOND).await;
                *noted.lock() += &format!(" {}", busy.now().as_secs());
                while let Some(now) = stride.as_mut().and_then(|it| it.skip_to(busy.now() + SECOND))
                {
                    *noted.lock() += &format!("+{}", now.as_secs());
                }
            }
        });
        clock.advance(Duration::from_millis(7500)).await;
        assert_eq!(*seen.lock(), " 1+2+3 other 4 5+6+7");
        assert_eq!(clock.now(), Duration::from_millis(7500));
    }
}
