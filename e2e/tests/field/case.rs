//! The format of a case. docs/reference/field-reports.md describes it for those who write one.

use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub fakectl: Option<Vec<String>>,
    pub then: Vec<Vec<String>>,
    pub target: Target,
    pub smoke: Vec<String>,
    pub good_run_first: bool,
    /// By compose service, as is `http`.
    pub containers: BTreeMap<String, Changes>,
    pub http: BTreeMap<String, BTreeMap<String, Rule>>,
    pub expected: Option<Expected>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    #[default]
    Docker,
    Http,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    pub absent: bool,
    pub started_ago: f64,
    pub inspect: Map<String, Value>,
    pub env: Map<String, Value>,
    /// A path's pattern, to a [`File`] or null. The first that matches counts.
    pub files: Map<String, Value>,
    pub log: LogEdits,
    /// Docker's calls that go wrong, by the last part of their path: `logs`, `archive` or `exec`.
    pub calls: BTreeMap<String, Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub size: usize,
    pub text: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogEdits {
    pub replace: Option<Vec<LogEntry>>,
    pub until: Option<String>,
    pub drop: Option<String>,
    pub append: Vec<LogEntry>,
    pub supervised: Option<bool>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum LogEntry {
    Line(String),
    Block { lines: Vec<String>, times: Option<u32>, every: Option<f64>, ago: Option<f64> },
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Rule {
    Word(Word),
    Merge {
        merge: Value,
        /// Null removes one.
        #[serde(default)]
        headers: BTreeMap<String, Option<String>>,
    },
    Canned {
        status: Option<u16>,
        body: Option<Value>,
        r#type: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Word {
    Refused,
    /// The request is taken, and never answered.
    Silent,
    /// The answer is the one that was given before `then`.
    Cached,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    pub exit: Exits,
    #[serde(default)]
    pub alarm: String,
    pub nowhere: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Exits {
    One(i32),
    Any(Vec<i32>),
}

impl Exits {
    pub fn allow(&self, code: i32) -> bool {
        match self {
            Self::One(one) => *one == code,
            Self::Any(any) => any.contains(&code),
        }
    }
}

/// RFC 7386.
pub fn merge(value: &mut Value, patch: &Value) {
    let Some(changes) = patch.as_object() else { return value.clone_from(patch) };
    if !value.is_object() {
        *value = Map::new().into();
    }
    for (key, change) in changes {
        if change.is_null() {
            value.as_object_mut().unwrap().shift_remove(key);
        } else {
            merge(&mut value[key], change);
        }
    }
}
