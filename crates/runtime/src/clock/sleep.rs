//! One timer on the fakes' clock.

use super::{Clock, ClockMode, NOT_PAUSED, nanos};
use std::{
    pin::Pin,
    sync::atomic::Ordering::Relaxed,
    task::{Context, Poll, Waker, ready},
    time::Duration,
};

struct Armed {
    at: u64,
    generation: u64,
    waker: Waker,
}

#[must_use]
pub struct Sleep {
    clock: Clock,
    deadline: Duration,
    pub(super) id: u64,
    armed: Option<Armed>,
    real: Option<Pin<Box<tokio::time::Sleep>>>,
}

impl Sleep {
    pub(super) fn new(clock: Clock, deadline: Duration) -> Self {
        let id = clock.timeline.next_timer.fetch_add(1, Relaxed);
        Self { clock, deadline, id, armed: None, real: None }
    }

    fn disarm(&mut self) {
        if let Some(armed) = self.armed.take() {
            self.clock.timeline.timers.lock().remove(&(armed.at, self.id));
        }
        self.real = None;
    }

    fn arm(&mut self, generation: u64, waker: &Waker) {
        self.disarm();
        let Clock { timeline, pause, zero } = &self.clock;
        let at = match pause.since.load(Relaxed) {
            NOT_PAUSED => nanos(self.deadline).saturating_add(zero + pause.lost.load(Relaxed)),
            _ => u64::MAX,
        };
        timeline.timers.lock().insert((at, self.id), waker.clone());
        if timeline.mode == ClockMode::Real && at != u64::MAX {
            let left = Duration::from_nanos(at.saturating_sub(timeline.now()));
            self.real = Some(Box::pin(tokio::time::sleep(left)));
        }
        self.armed = Some(Armed { at, generation, waker: waker.clone() });
    }
}

impl Future for Sleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        if self.clock.now() < self.deadline {
            let generation = self.clock.timeline.generation.load(Relaxed);
            let still_good = |armed: &Armed| {
                armed.generation == generation && armed.waker.will_wake(context.waker())
            };
            if !self.armed.as_ref().is_some_and(still_good) {
                self.arm(generation, context.waker());
            }
            let Some(real) = &mut self.real else { return Poll::Pending };
            ready!(real.as_mut().poll(context));
        }
        self.disarm();
        Poll::Ready(())
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        self.disarm();
    }
}
