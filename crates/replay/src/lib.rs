//! For the fakes' own tests: sends recorded requests byte for byte, and compares the answers.

mod compare;
mod wire;

pub use compare::{differences, json_differences};
pub use wire::{Wire, WireAnswer};

use observations::{Ledger, recordings};
use serde::{Deserialize, de::DeserializeOwned};
use std::{collections::BTreeMap, sync::LazyLock};

/// One recorded exchange: an independent case, or a step of a sequence.
/// Flatten it into a struct of your own to read the keys that only one service's recordings have.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub id: String,
    pub env: BTreeMap<String, String>,
    pub state: String,
    pub request: String,
    /// `None`: no answer came.
    pub status: Option<u16>,
    pub reason: Option<String>,
    pub headers: Option<Vec<(String, String)>>,
    /// `None`: it was not stored.
    pub body: Option<String>,
    pub closed: Option<bool>,
    pub elapsed_ms: Option<f64>,
    pub trust: Trust,
    /// JSON pointers whose values vary; `*` is any index.
    pub volatile: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trust {
    #[default]
    Exact,
    /// Keys and types only.
    Shape,
}

/// Every line of an `isolated` recording, such as `server-http.jsonl`.
pub fn load<T: DeserializeOwned>(file: &str) -> Vec<T> {
    let text = std::fs::read_to_string(recordings::isolated(file))
        .unwrap_or_else(|error| panic!("{file}: {error}"));
    let parse = |(line, number)| {
        serde_json::from_str(line).unwrap_or_else(|error| panic!("{file}:{number}: {error}"))
    };
    text.lines().zip(1..).map(parse).collect()
}

/// Takes each case's id and its differences. Panics unless exactly the ledger's deviations have any.
pub fn assert_followed(file: &str, results: impl IntoIterator<Item = (String, Vec<String>)>) {
    static LEDGER: LazyLock<Ledger> = LazyLock::new(|| {
        Ledger::load(recordings::checkout_folder()).unwrap_or_else(|error| panic!("{error}"))
    });
    let (mut cases, mut complaints) = (0, Vec::new());
    for (id, differences) in results {
        cases += 1;
        match (differences.is_empty(), LEDGER.deviation(&format!("{file}#{id}")).is_some()) {
            (false, false) => complaints.push(format!("{id}:\n    {}", differences.join("\n    "))),
            (true, true) => complaints
                .push(format!("{id}: is followed, but the ledger lists it as a deviation")),
            _ => {}
        }
    }
    assert!(cases > 0, "{file}: no case was replayed");
    assert!(
        complaints.is_empty(),
        "{file}: {} of {cases} cases differ\n{}",
        complaints.len(),
        complaints.join("\n")
    );
}
