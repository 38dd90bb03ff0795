//! `ctrf-report.json`, in the Common Test Report Format.

use jiff::Timestamp;
use serde::Serialize;

use super::Summary;
use super::plays::Attachment;
use super::terminal::details;
use crate::judge::Status;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report<'a> {
    report_format: &'static str,
    spec_version: &'static str,
    timestamp: Timestamp,
    results: Results<'a>,
}

#[derive(Serialize)]
struct Results<'a> {
    tool: Tool,
    summary: Counts,
    tests: Vec<Test<'a>>,
}

#[derive(Serialize)]
struct Tool {
    name: &'static str,
    version: &'static str,
}

#[derive(Serialize)]
struct Counts {
    tests: usize,
    passed: usize,
    failed: usize,
    skipped: usize,
    pending: usize,
    other: usize,
    start: i64,
    stop: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Test<'a> {
    name: &'a str,
    /// The format has no warning: that is a pass whose `rawStatus` says so.
    status: &'static str,
    raw_status: Status,
    /// Only a play takes time of its own. Checks share facts that were gathered together.
    duration: u64,
    suite: [&'a str; 1],
    message: &'a str,
    #[serde(skip_serializing_if = "String::is_empty")]
    trace: String,
    flaky: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<[&'static str; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attachments: Option<Vec<Attachment<'a>>>,
}

impl<'a> Report<'a> {
    pub fn of(summary: &'a Summary) -> Self {
        let tests = summary.targets.iter().flat_map(|target| {
            target.checks.iter().map(|check| Test {
                name: &check.id,
                status: match check.status_as_a_test() {
                    Status::Pass | Status::Warn => "passed",
                    Status::Fail => "failed",
                    Status::Skip => "skipped",
                },
                raw_status: check.verdict.status,
                duration: target.play(check).map_or(0, |play| play.duration_ms),
                suite: [&target.target],
                message: &check.verdict.message,
                trace: details(&check.verdict).join("\n"),
                flaky: target.flaky.contains(&check.id),
                tags: target.play(check).map(|_| ["play"]),
                attachments: target.play(check).map(|play| play.ctrf_attachments()),
            })
        });
        let (tests, start): (Vec<_>, _) = (tests.collect(), summary.started.as_millisecond());
        let count = |status| summary.targets.iter().map(|it| it.count_as_tests(status)).sum();
        let counts = Counts {
            tests: tests.len(),
            passed: count(Status::Pass),
            failed: count(Status::Fail),
            skipped: count(Status::Skip),
            pending: 0,
            other: 0,
            start,
            stop: start + summary.duration_ms as i64,
        };
        let tool = Tool { name: "smoke", version: super::VERSION };
        Self {
            report_format: "CTRF",
            spec_version: "0.0.0",
            timestamp: summary.started,
            results: Results { tool, summary: counts, tests },
        }
    }
}
