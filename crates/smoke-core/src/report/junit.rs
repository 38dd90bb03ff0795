//! `junit.xml`: a suite for each target, a case for each check.

use maud::{PreEscaped, html};

use super::Summary;
use super::terminal::details;
use crate::judge::Status;

pub(super) fn render(summary: &Summary) -> String {
    let tests: usize = summary.targets.iter().map(|target| target.checks.len()).sum();
    let seconds = summary.duration_ms as f64 / 1000.0;
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="smoke" tests=(tests) failures=(summary.count(Status::Fail)) time=(seconds) {
            @for target in &summary.targets {
                testsuite name=(target.target) tests=(target.checks.len()) errors="0"
                    failures=(target.with(Status::Fail).count())
                    skipped=(target.count_as_tests(Status::Skip)) {
                    @for check in &target.checks {
                        @let verdict = &check.verdict;
                        @let details = details(verdict).join("\n");
                        @let play = target.play(check);
                        @let files = play.map(|it| it.junit_attachments()).unwrap_or_default();
                        "\n"
                        testcase name=(check.id) classname=(target.target) time=(play.map_or(0.0, |it| it.seconds())) {
                            @match check.status_as_a_test() {
                                Status::Fail => {
                                    failure message=(verdict.message) { (details) }
                                    @if !files.is_empty() { system-out { (files) } }
                                },
                                Status::Skip => skipped message=(verdict.message) { (details) },
                                _ if check.is(Status::Warn) => system-out { "warning: " (verdict.message) "\n" (details) },
                                _ => system-out { (verdict.message) (files) },
                            }
                        }
                    }
                }
            }
        }
    };
    xml.into_string() + "\n"
}
