//! A timeline of switches and players.

mod chaos;
mod file;
mod play;
mod shipped;
mod stub;

pub use chaos::Chaos;
pub use play::{Pace, Progress};
pub use shipped::{Shipped, shipped};

use crate::actions::Action;
use runtime::{Deployment, Error, Setting, Stub};
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Set(Setting),
    Act(Action),
    /// So many nights, one after the other.
    NextDay(u32),
    AddStub(Stub),
    ClearStubs,
    /// Nothing; it makes the scenario last until then.
    Wait,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Since the scenario's start, on the fake's clock.
    pub at: Duration,
    pub kind: StepKind,
    pub line: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub steps: Vec<Step>,
}

fn on_line(line: usize, cause: impl std::fmt::Display) -> Error {
    Error::Scenario { line, cause: cause.to_string() }
}

impl Scenario {
    /// Refuses the whole scenario if a step has a wrong stub, or a switch or value that this deployment lacks.
    pub fn check(&self, deployment: &Deployment) -> Result<(), Error> {
        self.steps.iter().try_for_each(|step| match &step.kind {
            StepKind::Set(setting) => {
                deployment.check(setting).map(drop).map_err(|error| on_line(step.line, error))
            }
            StepKind::AddStub(stub) => {
                let checked = deployment.check_stub(stub.clone());
                checked.map(drop).map_err(|error| on_line(step.line, error))
            }
            StepKind::Act(_) | StepKind::ClearStubs | StepKind::NextDay(_) | StepKind::Wait => {
                Ok(())
            }
        })
    }
}
