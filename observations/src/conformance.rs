//! What `smoke diff` may overlook and why, and which behaviours an answer bears on.

use crate::{Folder, LedgerError, change::the_server, layout::CONFORMANCE};
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(rename = "mask")]
    pub masks: Vec<Mask>,
    #[serde(rename = "optional")]
    pub optionals: Vec<Optional>,
    #[serde(rename = "witness")]
    pub witnesses: Vec<Witness>,
}

/// Values that may differ from the fake's. They keep their type, and whatever limits are given here.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mask {
    pub reason: String,
    /// None means all. The sidecar's read like `steam GET /health`.
    #[serde(default)]
    pub requests: Vec<String>,
    /// By name, at any depth. The items of a list go by its name, and a whole body by the empty one.
    #[serde(default)]
    pub fields: Vec<String>,
    #[serde(default)]
    pub headers: Vec<String>,
    /// For a header: it may also come or go.
    #[serde(default)]
    pub ignored: bool,
    /// A regular expression for the whole of a text.
    pub pattern: Option<String>,
    #[serde(default)]
    pub one_of: Vec<String>,
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// Types that the fake does not show in the states in which it is asked.
    #[serde(default)]
    pub also: Vec<JsonType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JsonType {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// Fields that are left out in some states, and the signs that this is not one of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Optional {
    pub reason: String,
    pub requests: Vec<String>,
    pub fields: Vec<String>,
    /// The fields must be there if any of these holds and none of `unless` does.
    #[serde(default)]
    pub due_if: Vec<Sign>,
    #[serde(default)]
    pub unless: Vec<Sign>,
}

/// It holds if the value is there and is neither false nor null.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    /// Without one, the answer that is being compared.
    pub request: Option<String>,
    pub at: String,
}

/// Answers that confirm a behaviour if they conform, and contradict it if they do not.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    pub behaviour: String,
    #[serde(default = "the_server")]
    pub service: String,
    /// None means all.
    #[serde(default)]
    pub requests: Vec<String>,
    pub status: Option<u16>,
    /// It is about the headers, and not about status and body.
    #[serde(default)]
    pub headers: bool,
}

impl Folder {
    pub fn rules(&self) -> Result<Rules, LedgerError> {
        Ok(self.parse(CONFORMANCE)?.pop().map(|(_, rules)| rules).unwrap_or_default())
    }
}
