//! What a deployment's checks add up to.

use serde::{Deserialize, Serialize};

use super::{CheckResult, Status};
use crate::gather::Facts;

/// Without each of these seen, nobody can say that the server works.
const ESSENTIAL: [&str; 3] = ["api", "world-loaded", "game-loop"];

/// Of several, the last in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    /// Nothing failed, but the API, a loaded world or a ticking game could not be seen.
    Unknown,
    Failed,
    Unreachable,
    Interrupted,
}

impl Outcome {
    pub fn of(facts: &Facts, checks: &[CheckResult]) -> Self {
        if facts.unreached.is_some() {
            Self::Unreachable
        } else if checks.iter().any(|check| check.is(Status::Fail)) {
            Self::Failed
        } else if first_unseen(checks).is_some() {
            Self::Unknown
        } else {
            Self::Passed
        }
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Unknown | Self::Unreachable => 2,
            Self::Interrupted => 130,
        }
    }
}

/// The check that explains why something essential was not seen.
pub fn first_unseen<Words>(checks: &[CheckResult<Words>]) -> Option<&CheckResult<Words>> {
    let mut essential = checks.iter().filter(|check| ESSENTIAL.contains(&check.id.as_str()));
    let unseen = essential.find(|check| check.is(Status::Skip) || check.holds_up().is_some())?;
    checks.iter().find(|check| check.id == unseen.holds_up().unwrap_or(&unseen.id))
}
