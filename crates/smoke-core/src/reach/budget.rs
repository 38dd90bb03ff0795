//! The run's time: its deadline, Ctrl-C, and the limit on any one step.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;

use super::{Failure, FailureKind};

/// Longer than the 5 s for which the server itself waits on its game thread.
pub const STEP_LIMIT: Duration = Duration::from_secs(8);

#[derive(Clone)]
pub struct Budget {
    started: Instant,
    /// By the clock of [`Self::now`].
    deadline: Instant,
    typing: Arc<Mutex<Duration>>,
    interrupted: watch::Receiver<bool>,
    has_failed_step: Arc<AtomicBool>,
}

impl Budget {
    pub fn new(total: Duration, interrupted: watch::Receiver<bool>) -> Self {
        let started = Instant::now();
        let (typing, has_failed_step) = Default::default();
        Self { started, deadline: started + total, typing, interrupted, has_failed_step }
    }

    /// The run's clock, which leaves out the time that the user spent typing.
    pub fn now(&self) -> Instant {
        Instant::now() - *self.typing.lock()
    }

    /// For waiting on the user. `None` after `limit`, or on Ctrl-C.
    pub(super) async fn off_the_clock<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let own = Self::new(limit, self.interrupted.clone());
        let done = own.within(limit, async { Ok(work.await) }).await;
        *self.typing.lock() += own.started.elapsed();
        done.ok()
    }

    /// Ends a little sooner, which leaves time to say what went unanswered.
    pub fn with_reserve(&self) -> Self {
        let reserve = (self.left() / 5).min(Duration::from_secs(2));
        Self { deadline: self.deadline - reserve, ..self.clone() }
    }

    /// Forgets the steps that have failed, and is not told of those of other targets.
    pub fn with_own_record(&self) -> Self {
        Self { has_failed_step: Arc::default(), ..self.clone() }
    }

    /// To find nothing at a path is no failure, and nor is a question that was left out.
    pub fn has_failed_step(&self) -> bool {
        self.has_failed_step.load(Relaxed)
    }

    /// For another try in the same run.
    pub fn renewed(&self, total: Duration) -> Self {
        Self { deadline: self.now() + total, ..self.clone() }
    }

    /// Undoing a change must outlive both the deadline and Ctrl-C.
    pub fn for_clean_up(&self, total: Duration) -> Self {
        let (started, has_failed_step) = (self.started, self.has_failed_step.clone());
        Self { started, has_failed_step, ..Self::new(total, watch::channel(false).1) }
    }

    pub fn elapsed_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    pub fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(self.now())
    }

    pub fn is_interrupted(&self) -> bool {
        *self.interrupted.borrow()
    }

    pub async fn step<T>(
        &self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        self.within(STEP_LIMIT, work).await
    }

    pub async fn within<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let done = self.race(limit, Box::pin(work)).await;
        if let Err(failure) = &done
            && !matches!(failure.kind, FailureKind::NotFound | FailureKind::NotAsked)
        {
            self.has_failed_step.store(true, Relaxed);
        }
        done
    }

    async fn race<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let limit = limit.min(self.left());
        if limit.is_zero() {
            return Err(Failure::new(FailureKind::TimedOut, "--timeout ran out"));
        }
        let mut interrupted = self.interrupted.clone();
        tokio::select! {
            biased;
            Ok(_) = interrupted.wait_for(|stop| *stop) => {
                Err(Failure::new(FailureKind::Interrupted, "the run was interrupted"))
            }
            done = tokio::time::timeout(limit, work) => done.unwrap_or_else(|_| {
                let detail = format!("no complete answer within {:.1} s", limit.as_secs_f32());
                Err(Failure::new(FailureKind::TimedOut, detail))
            }),
        }
    }

    pub async fn pause(&self, length: Duration) -> Result<(), Failure> {
        self.within(Duration::MAX, async {
            tokio::time::sleep(length).await;
            Ok(())
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn typing_outlasts_the_deadline_and_is_given_back_to_every_part_of_the_run() {
        let (total, typing) = (Duration::from_secs(3600), Duration::from_millis(50));
        let run = Budget::new(total, watch::channel(false).1);
        let spent = run.renewed(Duration::ZERO);
        assert!(spent.off_the_clock(total, tokio::time::sleep(typing)).await.is_some());
        assert!(run.left() + run.started.elapsed() >= total + typing);
    }
}
