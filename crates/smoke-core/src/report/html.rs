//! `report.html`: one file with no script, which fetches nothing but the clips beside it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::outline::{self, Step};
use super::{Run, Summary, TargetSummary, discrepancies, entries, plays, timing_plot};
use crate::judge::{CheckResult, Status, Verdict, answers};
use crate::mask::{Checked, MediaKind};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self' file:";

pub(super) fn render(summary: &Summary, run: &Run) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "smoke " (summary.run_id()) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                header {
                    h1 { "smoke" }
                    span.quiet { (outline::time(summary.started)) }
                }
                (discrepancies::html(&run.comparisons))
                @for (target, checked) in summary.targets.iter().zip(&run.checked) {
                    (section(target, checked))
                }
                footer.quiet {
                    p { (outline::MASKED) " The farm's name and pictures are not." }
                    p { (summary.tally()) }
                }
            }
        }
    };
    page.into_string()
}

/// Adds the pictures and the checks' entries. That comes after the search for credentials, which
/// could find one in either by chance.
pub(super) fn complete(mut page: String, summary: &Summary, run: &Run) -> String {
    for (target, checked) in summary.targets.iter().zip(&run.checked) {
        for (media, path) in checked.media.iter().zip(&target.media) {
            if media.kind == MediaKind::Screenshot {
                let data = BASE64_STANDARD.encode(&media.bytes);
                let embedded = format!("src=\"data:image/png;base64,{data}\"");
                page = page.replace(&format!("src=\"{path}\""), &embedded);
            }
        }
    }
    page.replacen("</body>", &(entries::html(summary).into_string() + "</body>"), 1)
}

fn section(target: &TargetSummary, checked: &Checked) -> Markup {
    let (status, headline) = target.headline();
    let (alarms, unchecked) = (outline::alarms(target), outline::unchecked(target));
    html! {
        section {
            h2 {
                (target.target) " "
                span.quiet { (target.build_id) @if target.fake { ", a fake" } }
            }
            dl.answers {
                @for answer in answers(&target.checks) {
                    div.(answer.status.word()) {
                        dt { (answer.question) }
                        dd.word { (answer.word()) }
                        dd { (answer.reason) }
                    }
                }
            }
            p.headline.(status.word()) { (headline) }
            (history(target))
            @if !alarms.is_empty() {
                h3 { "What to do" }
                @if let Some(note) = outline::where_to_run(&alarms) { p.quiet { (note) } }
                @for check in alarms { (alarm(check, target.flaky.contains(&check.id))) }
            }
            (plays::html(&target.play_rows(), &checked.media, &target.media))
            @if !unchecked.is_empty() {
                h3 { "Not checked" }
                dl.checks { @for (ids, why) in unchecked { (row(&ids, &why)) } }
            }
            @let passed = target.with(Status::Pass).count();
            @if passed > 0 {
                details {
                    summary { (passed) " passed" }
                    dl.checks {
                        @for check in target.with(Status::Pass) { (row(&[&check.id], &check.verdict.message)) }
                    }
                }
            }
            @if checked.exchanges().next().is_some() {
                details { summary { "Requests" } (timing_plot::render(checked.exchanges())) }
            }
            @for (media, path) in checked.media.iter().zip(&target.media) {
                @if media.play.is_none() { (plays::figure(media, path)) }
            }
        }
    }
}

fn history(target: &TargetSummary) -> Markup {
    html! {
        @if let Some(caption) = outline::history_caption(target) {
            div.history {
                ol aria-label="The latest runs, oldest first" {
                    @for run in &target.history {
                        @let label = format!("{}: {}", outline::time(run.started), run.status.word());
                        li.(run.status.word()) title=(label) aria-label=(label) { (outline::sign(run.status)) }
                    }
                }
                span { (caption) }
            }
        }
    }
}

fn alarm(check: &CheckResult<String>, is_flaky: bool) -> Markup {
    let Verdict { status, message, evidence, restart, .. } = &check.verdict;
    html! {
        article.(status.word()) {
            h4 { span.word { (status.word()) } " " (entries::link(&check.id, &check.id)) @if is_flaky { " (flaky)" } }
            p { (message) }
            @if let Some(restart) = restart { p { b { (restart.advice()) } } }
            @for step in outline::steps(&check.verdict) {
                @match step {
                    Step::Words(words) => p { (words) },
                    Step::Command(command) => pre.command { code { (command) } },
                }
            }
            @for line in evidence { p.seen.quiet { "Seen: " (line) } }
        }
    }
}

fn row(ids: &[&str], words: &str) -> Markup {
    html! {
        div {
            dt { @for (index, id) in ids.iter().enumerate() { @if index > 0 { ", " } (entries::link(id, id)) } }
            dd { (words) }
        }
    }
}
