//! What a round says of one thing that is watched. All text here has been masked.

use serde::{Deserialize, Serialize};
use smoke_core::judge::Restart;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Warning,
    /// Nothing came back, which may be the fault of the monitor's own connection.
    Silence,
    /// The host is there, and turns the monitor away or has no Docker for it.
    Refusal,
    /// The server was reached, and was not seen to work.
    NoVerdict,
    Failure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub check: String,
    pub kind: Kind,
    pub cause: String,
    pub fix: String,
    pub restart: Option<Restart>,
}

/// How much one round's trouble proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// An ordinary restart looks the same for a while.
    Weak,
    Strong,
    /// Asking again would change nothing, as with a damaged copy.
    Final,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sign {
    Good,
    /// Never empty. Causes come before their effects.
    Bad(Vec<Finding>, Proof),
    /// A boot or a change of day hides the farm, and should end by itself.
    Excused(Finding),
    Unseen,
}

impl Sign {
    pub fn findings(&self) -> &[Finding] {
        match self {
            Self::Bad(findings, _) => findings,
            Self::Excused(finding) => std::slice::from_ref(finding),
            Self::Good | Self::Unseen => &[],
        }
    }
}
