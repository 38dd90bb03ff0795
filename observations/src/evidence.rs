//! What the ledger says about one behaviour.

use serde::{Deserialize, Serialize};

/// How directly a behaviour was observed, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Guess,
    Manual,
    Reported,
    Source,
    Tested,
    Isolated,
    Live,
}

impl Grade {
    pub const ALL: [Self; 7] = [
        Self::Guess,
        Self::Manual,
        Self::Reported,
        Self::Source,
        Self::Tested,
        Self::Isolated,
        Self::Live,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Guess => "guess",
            Self::Manual => "manual",
            Self::Reported => "reported",
            Self::Source => "source",
            Self::Tested => "tested",
            Self::Isolated => "isolated",
            Self::Live => "live",
        }
    }
}

impl std::fmt::Display for Grade {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    pub grade: Grade,
    /// The BUILD_ID. A ledger file may state it once for all its evidence.
    #[serde(default)]
    pub build: String,
    /// `YYYY-MM-DD`. A ledger file may state it once for all its evidence.
    #[serde(default)]
    pub date: String,
    /// The recording, test, symbol or report. For a guess, why it is plausible.
    pub source: String,
    /// For a guess, the probe that would settle it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<String>,
}

impl Evidence {
    pub fn is_guess(&self) -> bool {
        self.grade == Grade::Guess
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Behaviour {
    pub id: String,
    /// The behaviour, in one sentence.
    pub says: String,
    /// The names of our own test functions that exercise it.
    pub tests: Vec<String>,
    pub evidence: Vec<Evidence>,
}

impl Behaviour {
    /// The grade of its best evidence, unless a part of it is guessed, as a user's own ledger may have it.
    pub fn grade(&self) -> Grade {
        let best = self.evidence.iter().map(|evidence| evidence.grade).max();
        best.filter(|_| !self.evidence.iter().any(Evidence::is_guess)).unwrap_or(Grade::Guess)
    }

    /// A recording settles a behaviour that was only a guess. It cannot tell which part of a mixed one it saw.
    pub(crate) fn confirm(&mut self, recording: Evidence) {
        if self.evidence.iter().all(Evidence::is_guess) {
            self.evidence.clear();
        }
        self.evidence.push(recording);
    }
}

/// Recorded cases that the fakes do not answer byte for byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deviation {
    /// Each as `FILE#ID`.
    pub cases: Vec<String>,
    pub reason: String,
}
