//! What a run of `smoke` came to. It travels from the job that ran it as JSON.

use serde::{Deserialize, Serialize};

const MAX_TROUBLES: usize = 10;
const MAX_TROUBLE_BYTES: usize = 300;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Outcome {
    pub passed: u32,
    pub failed: u32,
    /// Each failed test with its message, or why `smoke` did not run.
    pub troubles: Vec<String>,
}

#[derive(Deserialize)]
struct Ctrf {
    results: Results,
}

#[derive(Deserialize)]
struct Results {
    summary: Counts,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Counts {
    passed: u32,
    failed: u32,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    status: String,
    #[serde(default)]
    message: String,
}

impl Outcome {
    pub fn in_ctrf(report: &[u8]) -> serde_json::Result<Self> {
        let Results { summary, tests } = serde_json::from_slice::<Ctrf>(report)?.results;
        let failures = tests.iter().filter(|test| test.status == "failed");
        let troubles = failures.map(|test| format!("{}: {}", test.name, test.message)).collect();
        Ok(Self { passed: summary.passed, failed: summary.failed, troubles }.bounded())
    }

    /// Short enough for a comment.
    pub fn bounded(mut self) -> Self {
        self.troubles.truncate(MAX_TROUBLES);
        for trouble in &mut self.troubles {
            trouble.truncate(trouble.floor_char_boundary(MAX_TROUBLE_BYTES));
        }
        self
    }

    /// A run in which nothing passed is no pass.
    pub fn is_a_pass(&self) -> bool {
        self.passed > 0 && self.failed == 0 && self.troubles.is_empty()
    }
}
