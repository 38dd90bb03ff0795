//! What the operator is told.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warn,
    Fail,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub status: Status,
    /// Plain text, already masked. It may have several lines, of which the first matters most.
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Queued {
    pub time: Timestamp,
    #[serde(flatten)]
    pub message: Message,
}
