//! The one comment on a pull request. Its first line holds the history, and the rest is drawn from that.

use crate::{
    github::{GitHub, Job},
    outcome::Outcome,
    request::{Commit, Filter, Request},
};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

const START: &str = "<!-- smoke-pr ";
const END: &str = " -->";
const FORMAT: u32 = 1;
const RERUN: &str = "Run the plays again";
/// With the other bounds, this keeps a comment under GitHub's 65,536 characters.
const MAX_RUNS: usize = 30;
const MAX_LINK_BYTES: usize = 400;

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    AwaitingApproval,
    Queued,
    Passed,
    Failed,
    NoResult,
    NotStarted,
    Cancelled,
}

impl Status {
    fn words(self) -> &'static str {
        match self {
            Self::AwaitingApproval => "🟡 Waiting for approval, or running",
            Self::Queued => "🟡 Queued or running",
            Self::Passed => "✅ Passed",
            Self::Failed => "❌ Failed",
            Self::NoResult => "❌ No result",
            Self::NotStarted => "⚪ Not approved",
            Self::Cancelled => "⚪ Cancelled",
        }
    }
}

#[derive(Deserialize, Serialize)]
pub struct Run {
    /// The page of the workflow's run, which also tells one run from another.
    pub workflow: String,
    pub commit: Commit,
    pub filter: Filter,
    pub status: Status,
    pub outcome: Option<Outcome>,
    pub report: Option<String>,
}

impl Run {
    pub fn new(request: &Request, job: &Job, status: Status) -> Self {
        let Request { commit, filter, .. } = request.clone();
        Self { workflow: job.url(), commit, filter, status, outcome: None, report: None }
    }

    fn result(&self) -> String {
        let counts = self.outcome.as_ref().filter(|it| it.passed > 0 || it.failed > 0);
        let counts = counts.map(|it| format!(" ({} passed, {} failed)", it.passed, it.failed));
        format!("{}{}", self.status.words(), counts.unwrap_or_default())
    }

    fn plays(&self) -> String {
        self.filter.text().map_or("all plays".into(), code)
    }

    fn links(&self) -> String {
        let report = self.report.as_ref().map(|url| format!("[Report]({url}) · "));
        format!("{}[Workflow]({})", report.unwrap_or_default(), self.workflow)
    }
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Default, Deserialize, Serialize)]
struct History {
    format: u32,
    /// The newest first.
    runs: Vec<Run>,
}

pub struct Sticky {
    pull_request: u64,
    pub comment: Option<u64>,
    runs: Vec<Run>,
}

impl Sticky {
    pub fn find(github: &GitHub, pull_request: u64) -> Result<Self> {
        let comment = github.own_comment(pull_request, START)?;
        let stored = comment.as_ref().and_then(|it| it.body.strip_prefix(START)?.split_once(END));
        let stored = stored.map_or("", |(json, _)| json);
        if let Ok(Version { format }) = serde_json::from_str(stored) {
            ensure!(format <= FORMAT, "the comment is from a later version of this action");
        }
        // A history that was edited by hand begins anew. GitHub keeps the comment's earlier texts.
        let History { runs, .. } = serde_json::from_str(stored).unwrap_or_default();
        Ok(Self { pull_request, comment: comment.map(|it| it.id), runs })
    }

    pub fn last_filter(&self) -> Option<Filter> {
        self.runs.first().map(|run| run.filter.clone())
    }

    pub fn with(mut self, run: Run) -> Self {
        match self.runs.iter_mut().find(|known| known.workflow == run.workflow) {
            Some(known) => *known = run,
            None => self.runs.insert(0, run),
        }
        self.runs.truncate(MAX_RUNS);
        for outcome in self.runs.iter_mut().skip(1).flat_map(|run| &mut run.outcome) {
            outcome.troubles.clear();
        }
        self
    }

    pub fn save(self, github: &GitHub) -> Result<()> {
        let history = History { format: FORMAT, runs: self.runs };
        // No text in it can then end the HTML comment.
        let json = serde_json::to_string(&history)?.replace('>', "\\u003e");
        let body = format!("{START}{json}{END}\n{}", render(&history.runs));
        match self.comment {
            Some(comment) => github.rewrite(comment, &body),
            None => github.comment(self.pull_request, &body),
        }
    }
}

fn render(runs: &[Run]) -> String {
    let Some(newest) = runs.first() else { return String::new() };
    let (commit, plays) = (newest.commit.id(), newest.plays());
    let mut text = format!("### {}\n\n{commit}, {plays}. {}\n\n", newest.result(), newest.links());
    let troubles = newest.outcome.iter().flat_map(|outcome| &outcome.troubles);
    text.extend(troubles.map(|trouble| format!("{}\n\n", code(trouble))));
    text += &format!("- [ ] {RERUN}\n\n<details><summary>History</summary>\n\n");
    text += "| Commit | Plays | Result | Links |\n|---|---|---|---|\n";
    for run in runs {
        let cells = [run.commit.id().into(), run.plays(), run.result(), run.links()];
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text + "\n</details>\n"
}

/// Inside a code span GitHub makes no link, mention or markup.
fn code(text: &str) -> String {
    format!("` {} `", text.replace('`', "'").replace(char::is_control, " "))
}

pub fn is_ticked(body: &str) -> bool {
    let ticked = format!("- [x] {RERUN}");
    body.starts_with(START)
        && body.lines().any(|line| line.trim_end().eq_ignore_ascii_case(&ticked))
}

pub fn is_plain_link(url: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ":/._-~%+".contains(letter);
    (url.starts_with("https://") || url.starts_with("http://"))
        && url.len() <= MAX_LINK_BYTES
        && url.chars().all(is_plain)
}
