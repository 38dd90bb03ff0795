//! What a check says.

use serde::{Deserialize, Serialize};

use super::Judged;
use crate::gather::NotChecked;
use crate::text::{Text, text};

const MAX_EVIDENCE: usize = 8;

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

/// Its words are a [`Text`] until the mask has made them fit to show.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict<Words = Text> {
    pub status: Status,
    /// The cause, or what was seen.
    pub message: Words,
    /// Empty for a pass or a skip. A check puts its commands between backticks, as they would read
    /// in upstream's compose project, and `judge` fits them to the deployment.
    pub fix: Words,
    /// The parts of `fix` that can be pasted into a shell, in its order.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Words>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Words>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart: Option<Restart>,
    #[serde(skip)]
    blocks: bool,
    #[serde(skip)]
    pub(super) is_partial: bool,
}

impl Verdict {
    fn new(status: Status, message: Text, fix: Text) -> Self {
        let blocks = status == Status::Fail;
        Self {
            status,
            message,
            fix,
            commands: Vec::new(),
            evidence: Vec::new(),
            restart: None,
            blocks,
            is_partial: false,
        }
    }

    pub fn pass(message: impl Into<Text>) -> Self {
        Self::new(Status::Pass, message.into(), Text::default())
    }

    pub fn warn(message: impl Into<Text>, fix: impl Into<Text>) -> Self {
        Self::new(Status::Warn, message.into(), fix.into())
    }

    pub fn fail(message: impl Into<Text>, fix: impl Into<Text>, restart: Restart) -> Self {
        Self::new(Status::Fail, message.into(), fix.into()).restart(restart)
    }

    pub fn restart(self, restart: Restart) -> Self {
        Self { restart: Some(restart), ..self }
    }

    pub fn evidence(mut self, lines: impl IntoIterator<Item = impl Into<Text>>) -> Self {
        self.evidence.extend(lines.into_iter().map(Into::into));
        self.evidence.dedup();
        self.evidence.truncate(MAX_EVIDENCE);
        self
    }

    /// For a pass that saw no fault, and too little for a yes to an operator's question.
    pub fn partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    /// For a warning after which the dependent checks would have nothing to look at.
    pub fn blocking(self) -> Self {
        Self { blocks: true, ..self }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckResult<Words = Text> {
    pub id: String,
    #[serde(flatten)]
    pub verdict: Verdict<Words>,
    /// The id of the root cause for which this check was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped_for: Option<String>,
}

impl CheckResult {
    pub fn new(id: &str, judged: Judged) -> Self {
        let skip = |NotChecked(why)| Verdict::new(Status::Skip, why, Text::default());
        Self { id: id.to_owned(), verdict: judged.unwrap_or_else(skip), skipped_for: None }
    }

    pub fn held_up(id: &str, cause: &Self) -> Self {
        let (check, why) = (Text::own(&cause.id), &cause.verdict.message);
        let why = text!("not checked because of {check}: {why}", check, why);
        Self { skipped_for: Some(cause.id.clone()), ..Self::new(id, Err(why.into())) }
    }

    pub fn map_words<Words>(&self, convert: impl Fn(&Text) -> Words) -> CheckResult<Words> {
        let Verdict { status, message, fix, commands, evidence, restart, blocks, is_partial } =
            &self.verdict;
        let verdict = Verdict {
            status: *status,
            message: convert(message),
            fix: convert(fix),
            commands: commands.iter().map(&convert).collect(),
            evidence: evidence.iter().map(&convert).collect(),
            restart: *restart,
            blocks: *blocks,
            is_partial: *is_partial,
        };
        CheckResult { id: self.id.clone(), verdict, skipped_for: self.skipped_for.clone() }
    }
}

impl<Words> CheckResult<Words> {
    /// The root cause, if this result keeps the checks that need it from running.
    pub fn holds_up(&self) -> Option<&str> {
        self.skipped_for.as_deref().or(self.verdict.blocks.then_some(&self.id))
    }

    /// For formats that have no warning. One after which there was nothing to see is no pass.
    pub fn status_as_a_test(&self) -> Status {
        match self.verdict.status {
            Status::Warn if self.verdict.blocks => Status::Skip,
            Status::Warn => Status::Pass,
            other => other,
        }
    }

    pub fn is(&self, status: Status) -> bool {
        self.verdict.status == status
    }
}
