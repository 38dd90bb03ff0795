//! What a check says.

use serde::{Deserialize, Serialize};

use super::Judged;
use crate::gather::NotChecked;
use crate::redact::Redactor;
use crate::report::escape::printable;

const TEXT_LIMIT: usize = 400;
const EVIDENCE_LIMIT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Warn,
    /// Friends cannot play and waiting will not help, or data is lost or about to be.
    Fail,
    Skip,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
            Self::Skip => "skip",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Restart {
    Helps,
    HelpsButLosesTheDay,
    DoesNotHelp,
    LosesData,
}

impl Restart {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Helps => "A restart helps, and loses nothing.",
            Self::HelpsButLosesTheDay => "A restart helps, but loses the day since the last save.",
            Self::DoesNotHelp => "A restart alone will not help.",
            Self::LosesData => "Do not restart yet: it would lose data.",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    /// The cause, or what was seen.
    pub message: String,
    /// Empty for a pass or a skip.
    pub fix: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart: Option<Restart>,
    #[serde(skip)]
    blocks: bool,
}

impl Verdict {
    fn new(status: Status, message: String, fix: String) -> Self {
        let (message, blocks) = (shorten(message), status == Status::Fail);
        Self { status, message, fix, evidence: Vec::new(), restart: None, blocks }
    }

    pub fn pass(message: impl Into<String>) -> Self {
        Self::new(Status::Pass, message.into(), String::new())
    }

    pub fn warn(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(Status::Warn, message.into(), fix.into())
    }

    pub fn fail(message: impl Into<String>, fix: impl Into<String>, restart: Restart) -> Self {
        Self::new(Status::Fail, message.into(), fix.into()).restart(restart)
    }

    pub fn restart(self, restart: Restart) -> Self {
        Self { restart: Some(restart), ..self }
    }

    pub fn evidence(mut self, lines: impl IntoIterator<Item = impl ToString>) -> Self {
        self.evidence.extend(lines.into_iter().map(|line| shorten(line.to_string())));
        self.evidence.dedup();
        self.evidence.truncate(EVIDENCE_LIMIT);
        self
    }

    /// For a warning after which the dependent checks would have nothing to look at.
    pub fn blocking(self) -> Self {
        Self { blocks: true, ..self }
    }
}

/// A server's text may be of any length, and hold anything.
fn shorten(text: String) -> String {
    let mut text = printable(&text);
    if text.len() > TEXT_LIMIT {
        text.truncate(text.floor_char_boundary(TEXT_LIMIT));
        text.push('…');
    }
    text
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckResult {
    pub id: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The id of the root cause for which this check was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped_for: Option<String>,
}

impl CheckResult {
    pub fn new(id: &str, judged: Judged) -> Self {
        let skip = |NotChecked(why)| Verdict::new(Status::Skip, why, String::new());
        Self { id: id.to_owned(), verdict: judged.unwrap_or_else(skip), skipped_for: None }
    }

    pub fn held_up(id: &str, cause: &Self) -> Self {
        let why = format!("not checked because of {}: {}", cause.id, cause.verdict.message);
        Self { skipped_for: Some(cause.id.clone()), ..Self::new(id, Err(why.into())) }
    }

    /// The root cause, if this result keeps the checks that need it from running.
    pub fn holds_up(&self) -> Option<&str> {
        self.skipped_for.as_deref().or(self.verdict.blocks.then_some(&self.id))
    }

    /// For a result that was not reached from masked facts.
    pub fn masked(mut self, redactor: &Redactor) -> Self {
        self.verdict.evidence.iter_mut().for_each(|line| *line = redactor.mask_text(line));
        self
    }

    pub fn is(&self, status: Status) -> bool {
        self.verdict.status == status
    }
}
