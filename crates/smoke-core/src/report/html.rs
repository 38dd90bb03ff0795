//! `report.html`: one file, with no script and nothing to fetch.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Run, Summary, TargetSummary, timing_plot};
use crate::judge::{CheckResult, Status, Verdict};
use crate::mask::{Checked, MediaKind};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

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
                h1 { "smoke" }
                p.quiet { (summary.started.strftime("%Y-%m-%d %H:%M:%S UTC")) " · " (summary.tally()) }
                @for (target, checked) in summary.targets.iter().zip(&run.checked) {
                    (section(target, checked))
                }
            }
        }
    };
    page.into_string()
}

/// Comes after the search for credentials, which could find one in any picture by chance.
pub(super) fn embed_pictures(mut page: String, summary: &Summary, run: &Run) -> String {
    for (target, checked) in summary.targets.iter().zip(&run.checked) {
        for (media, path) in checked.media.iter().zip(&target.media) {
            if media.kind == MediaKind::Screenshot {
                let data = BASE64_STANDARD.encode(&media.bytes);
                let embedded = format!("src=\"data:image/png;base64,{data}\"");
                page = page.replace(&format!("src=\"{path}\""), &embedded);
            }
        }
    }
    page
}

fn section(target: &TargetSummary, checked: &Checked) -> Markup {
    let (status, headline) = target.headline();
    html! {
        section {
            h2 {
                (target.target) " "
                span.quiet { (target.build_id) @if target.fake { ", a fake" } }
            }
            p.headline.(status.word()) { (headline) }
            table {
                @for status in [Status::Fail, Status::Warn, Status::Pass, Status::Skip] {
                    @for check in target.with(status) { (row(check, target.flaky.contains(&check.id))) }
                }
            }
            @if checked.exchanges().next().is_some() {
                h3 { "Requests" }
                (timing_plot::render(checked.exchanges()))
            }
            @for (media, path) in checked.media.iter().zip(&target.media) {
                @match media.kind {
                    MediaKind::Screenshot => figure {
                        img alt={ "The game at: " (media.name) } src=(path);
                        figcaption.quiet { (media.name) " (a picture is not masked)" }
                    },
                    MediaKind::Clip => p { a href=(path) { "Video: " (media.name) } },
                }
            }
        }
    }
}

fn row(check: &CheckResult<String>, is_flaky: bool) -> Markup {
    let Verdict { status, message, fix, evidence, restart, .. } = &check.verdict;
    html! {
        tr.(status.word()) {
            td.status { (status.word()) }
            th scope="row" { (check.id) @if is_flaky { " (flaky)" } }
            td {
                (message)
                @if !evidence.is_empty() { pre { (evidence.join("\n")) } }
                @if !fix.is_empty() { p { b { "Fix: " } (fix) } }
                @if let Some(restart) = restart { p { (restart.advice()) } }
            }
        }
    }
}
