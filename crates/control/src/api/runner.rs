//! The one scenario that plays in the background.

use crate::scenario::{Pace, Progress, Scenario};
use parking_lot::Mutex;
use runtime::{Deployment, Error};
use std::sync::Arc;
use tokio::task::AbortHandle;

#[derive(Default)]
pub(super) struct ScenarioRunner {
    progress: Arc<Mutex<Progress>>,
    playing: Mutex<Option<AbortHandle>>,
}

impl ScenarioRunner {
    pub(super) fn progress(&self) -> Progress {
        self.progress.lock().clone()
    }

    pub(super) fn start(
        &self,
        deployment: Arc<Deployment>,
        scenario: Scenario,
        pace: Pace,
    ) -> Result<(), Error> {
        scenario.check(&deployment)?;
        if self.progress.lock().playing {
            return Err(Error::Refused(
                "another scenario is playing; stop it with `fakectl scenario stop`".into(),
            ));
        }
        let steps = scenario
            .steps
            .iter()
            .map(|step| deployment.shared.secrets.mask(&step.to_string()))
            .collect();
        *self.progress.lock() = Progress { playing: true, steps, ..Progress::default() };
        let progress = self.progress.clone();
        let playing = tokio::spawn(async move {
            let outcome =
                scenario.play(&deployment, pace, |index| progress.lock().done = index + 1).await;
            let mut progress = progress.lock();
            (progress.playing, progress.error) =
                (false, outcome.err().map(|error| error.to_string()));
        });
        *self.playing.lock() = Some(playing.abort_handle());
        Ok(())
    }

    /// Stops it, and leaves no trace of it.
    pub(super) fn forget(&self) {
        self.stop();
        *self.progress.lock() = Progress::default();
    }

    /// Switches stay as the scenario left them.
    pub(super) fn stop(&self) {
        self.playing.lock().take().inspect(|playing| playing.abort());
        let mut progress = self.progress.lock();
        if std::mem::take(&mut progress.playing) {
            progress.error = Some("it was stopped".into());
        }
    }
}
