//! `summary.json` and `run-metadata.json`.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Run;
use super::plays::{self, PlaySummary};
use crate::judge::{CheckResult, Outcome, Status, first_unseen, unproven};
use crate::mask::{Checked, MediaKind};
use crate::options::Level;

pub const UNKNOWN_BUILD: &str = "unknown";

#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub format: u32,
    pub run_dir: String,
    pub started: Timestamp,
    pub duration_ms: u64,
    pub level: Level,
    pub result: Outcome,
    /// Interrupted, or every target is gone.
    pub aborted: bool,
    pub withheld: Vec<String>,
    pub targets: Vec<TargetSummary>,
    #[serde(skip)]
    pub is_revealed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TargetSummary {
    pub target: String,
    pub build_id: String,
    pub fake: bool,
    pub result: Outcome,
    pub checks: Vec<CheckResult<String>>,
    /// Checks that have gone back and forth between failing and passing.
    pub flaky: Vec<String>,
    /// The latest runs into the same `--out`, oldest first, and this one last.
    #[serde(default)]
    pub history: Vec<PastRun>,
    /// The start of the earliest run since which the first failing check has not been seen to recover.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failing_since: Option<Timestamp>,
    /// Paths inside the run folder.
    pub media: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plays: Vec<PlaySummary>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PastRun {
    pub started: Timestamp,
    /// The worst of its checks, or a skip if it saw no game and no failure.
    pub status: Status,
}

impl Summary {
    pub(super) fn of(run: &Run) -> Self {
        let targets: Vec<_> = run.checked.iter().zip(1..).map(TargetSummary::of).collect();
        let worst = targets.iter().map(|target| target.result).max().unwrap_or(Outcome::Passed);
        Self {
            format: 1,
            run_dir: String::new(),
            started: run.started,
            duration_ms: run.duration_ms,
            level: run.level,
            result: if run.interrupted { Outcome::Interrupted } else { worst },
            aborted: run.events.iter().any(|event| event.event == "run_aborted"),
            withheld: Vec::new(),
            targets,
            is_revealed: false,
        }
    }

    pub(super) fn withhold(&mut self, files: &[String]) {
        self.withheld = files.to_vec();
        if !files.is_empty() {
            self.result = self.result.max(Outcome::Failed);
        }
    }

    /// Puts in the checks as `--reveal` shows them. Call it only once the files are written.
    pub fn reveal(&mut self, run: &Run) {
        for (target, checked) in self.targets.iter_mut().zip(&run.checked) {
            if let Some(revealed) = &checked.revealed {
                target.checks.clone_from(revealed);
                self.is_revealed = true;
            }
        }
    }

    pub fn run_id(&self) -> String {
        Path::new(&self.run_dir).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn count(&self, status: Status) -> usize {
        self.targets.iter().map(|target| target.with(status).count()).sum()
    }

    /// As in `20 passed, 1 warned, 0 failed, 8 not checked, in 0.4 s`.
    pub fn tally(&self) -> String {
        let [passed, warned, failed, skipped] =
            [Status::Pass, Status::Warn, Status::Fail, Status::Skip].map(|it| self.count(it));
        let seconds = self.duration_ms as f64 / 1000.0;
        format!(
            "{passed} passed, {warned} warned, {failed} failed, {skipped} not checked, in {seconds:.1} s"
        )
    }
}

impl TargetSummary {
    fn of((checked, number): (&Checked, usize)) -> Self {
        let media = checked.media.iter().map(|media| match media.kind {
            MediaKind::Screenshot => format!("screenshots/{number}-{}.png", media.name),
            MediaKind::Clip => format!("clips/{number}-{}.mp4", media.name),
            MediaKind::Log => format!("logs/{number}-{}.log", media.name),
        });
        let media: Vec<_> = media.collect();
        Self {
            target: checked.label.clone(),
            build_id: checked.build_id.clone().unwrap_or(UNKNOWN_BUILD.into()),
            fake: checked.is_fake,
            result: checked.outcome,
            checks: checked.checks.clone(),
            flaky: Vec::new(),
            history: Vec::new(),
            failing_since: None,
            plays: PlaySummary::all(checked, &media),
            media,
        }
    }

    pub(super) fn play_rows(&self) -> Vec<plays::Row<'_>> {
        plays::rows(&self.plays, &self.checks)
    }

    /// The play whose result `check` is.
    pub(super) fn play(&self, check: &CheckResult<String>) -> Option<&PlaySummary> {
        self.plays.iter().find(|play| play.check == check.id)
    }

    pub fn with(&self, status: Status) -> impl Iterator<Item = &CheckResult<String>> {
        self.checks.iter().filter(move |check| check.is(status))
    }

    pub(super) fn count_as_tests(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status_as_a_test() == status).count()
    }

    /// The answer in one sentence, and the status that colours it.
    pub fn headline(&self) -> (Status, String) {
        let (status, answer) = self.answer();
        (status, if self.fake { format!("This is a fake. {answer}") } else { answer })
    }

    fn answer(&self) -> (Status, String) {
        // A quoted line may bring a full stop of its own.
        let words = |it: &CheckResult<String>| it.verdict.message.trim_end_matches('.').to_owned();
        if let Some(cause) = self.with(Status::Fail).next() {
            let lead = if self.result == Outcome::Unreachable { "Not reached" } else { "Failed" };
            (Status::Fail, format!("{lead}: {}.", words(cause)))
        } else if let Some(cause) = first_unseen(&self.checks) {
            let yet = if cause.is(Status::Warn) { " yet" } else { "" };
            (Status::Warn, format!("No verdict{yet}: {}.", words(cause)))
        } else if self.with(Status::Warn).next().is_some() {
            (Status::Warn, "Nothing failed, but see the warnings.".into())
        } else if let unproven @ [_, ..] = &unproven(&self.checks)[..] {
            let unproven = unproven.join(", ");
            (Status::Pass, format!("The game is running. Not checked: {unproven}."))
        } else {
            (Status::Pass, "Friends can play, as far as could be checked.".into())
        }
    }
}

/// Has the key names of upstream's file of this name.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Metadata<'a> {
    schema_version: u32,
    run_id: String,
    timestamp: Timestamp,
    level: Level,
    runtime: Runtime,
    test_count: usize,
    targets: Vec<TargetMetadata<'a>>,
}

#[derive(Serialize)]
struct Runtime {
    os: &'static str,
    smoke: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TargetMetadata<'a> {
    target: &'a str,
    build_id: &'a str,
    docker: Option<&'a str>,
    image: Option<&'a str>,
}

impl<'a> Metadata<'a> {
    pub fn of(run: &'a Run, summary: &'a Summary) -> Self {
        let targets =
            run.checked.iter().zip(&summary.targets).map(|(checked, target)| TargetMetadata {
                target: &target.target,
                build_id: &target.build_id,
                docker: checked.docker_version.as_deref(),
                image: checked.image.as_deref(),
            });
        Self {
            schema_version: 1,
            run_id: summary.run_id(),
            timestamp: run.started,
            level: run.level,
            runtime: Runtime { os: std::env::consts::OS, smoke: super::VERSION },
            test_count: summary.targets.iter().map(|target| target.checks.len()).sum(),
            targets: targets.collect(),
        }
    }
}
