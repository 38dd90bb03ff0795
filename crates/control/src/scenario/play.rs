//! Plays a scenario against a deployment.

use super::{Scenario, StepKind, on_line};
use crate::{actions, next_day};
use futures_util::FutureExt;
use runtime::{Deployment, Error};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pace {
    /// Each step waits until the fake's clock gets there.
    #[default]
    Wait,
    /// The clock jumps to each step.
    Jump,
}

/// How far the scenario that was started last has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub playing: bool,
    pub steps: Vec<String>,
    pub done: usize,
    /// Why it ended early.
    pub error: Option<String>,
}

impl Scenario {
    /// Checks it whole, then plays it. A step that the game refuses ends it. `after_each` gets each step's index.
    pub async fn play(
        &self,
        deployment: &Deployment,
        pace: Pace,
        mut after_each: impl FnMut(usize),
    ) -> Result<(), Error> {
        self.check(deployment)?;
        let clock = deployment.shared.clock.restarted();
        for (index, step) in self.steps.iter().enumerate() {
            match pace {
                Pace::Wait => clock.sleep_until(step.at).await,
                Pace::Jump => {
                    let jump = deployment.advance(step.at.saturating_sub(clock.now()));
                    jump.await.map_err(|error| on_line(step.line, error))?;
                }
            }
            // No settling here: the clock may be in the middle of an advance, and would run ahead meanwhile.
            let done = match &step.kind {
                StepKind::Set(setting) => deployment.apply(setting),
                StepKind::Act(action) => actions::perform(deployment, action.clone()).map(drop),
                StepKind::NextDay(days) => pass_nights(deployment, *days, pace).await,
                StepKind::AddStub(stub) => deployment.add_stub(stub.clone()).map(drop),
                StepKind::ClearStubs => {
                    deployment.shared.stubs.clear();
                    Ok(())
                }
                StepKind::Wait => Ok(()),
            };
            done.map_err(|error| {
                on_line(step.line, deployment.shared.secrets.mask(&error.to_string()))
            })?;
            after_each(index);
        }
        clock.settle().await;
        deployment.shared.check_record()
    }
}

async fn pass_nights(deployment: &Deployment, days: u32, pace: Pace) -> Result<(), Error> {
    if pace == Pace::Jump {
        return next_day::run(deployment, days).await;
    }
    let (game, clock) = (actions::game_of(deployment)?, &deployment.shared.clock);
    for _ in 0..days {
        next_day::pass_night(&*game, |left| clock.sleep(left).map(Ok)).await?;
    }
    Ok(())
}
