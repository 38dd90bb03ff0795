//! The plays of `--disposable`, as each report shows them.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::entries;
use crate::escape::markdown;
use crate::judge::{CheckResult, Status, Verdict};
use crate::mask::{Checked, Media, MediaKind};

/// Of a log, on the page.
const LAST_LINES: usize = 40;

#[derive(Debug, Serialize, Deserialize)]
pub struct PlaySummary {
    pub name: String,
    /// The id of the check that holds its result.
    pub check: String,
    pub duration_ms: u64,
    /// Its screenshots, clips and logs, as paths inside the run folder.
    pub files: Vec<String>,
}

impl PlaySummary {
    /// `paths` are those of `checked.media`.
    pub(super) fn all(checked: &Checked, paths: &[String]) -> Vec<Self> {
        let summary = |&(play, duration_ms): &(_, u64)| {
            let own = checked.media.iter().zip(paths).filter(|(it, _)| it.play == Some(play));
            let files = own.map(|(_, path)| path.clone()).collect();
            Self { name: play.name().into(), check: play.check(), duration_ms, files }
        };
        checked.plays.iter().map(summary).collect()
    }

    pub(super) fn seconds(&self) -> f64 {
        self.duration_ms as f64 / 1000.0
    }

    /// In the form that Jenkins and GitLab read from a JUnit test's output.
    pub(super) fn junit_attachments(&self) -> String {
        self.files.iter().map(|path| format!("\n[[ATTACHMENT|{path}]]")).collect()
    }

    pub(super) fn ctrf_attachments(&self) -> Vec<Attachment<'_>> {
        self.files.iter().map(|path| Attachment::of(path)).collect()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Attachment<'a> {
    name: &'a str,
    content_type: &'static str,
    path: &'a str,
}

impl<'a> Attachment<'a> {
    fn of(path: &'a str) -> Self {
        let content_type = match path.rsplit('.').next() {
            Some("png") => "image/png",
            Some("mp4") => "video/mp4",
            _ => "text/plain",
        };
        Self { name: path.rsplit('/').next().unwrap_or(path), content_type, path }
    }
}

/// A play and its result.
pub(super) type Row<'a> = (&'a PlaySummary, &'a Verdict<String>);

pub(super) fn rows<'a>(
    plays: &'a [PlaySummary],
    checks: &'a [CheckResult<String>],
) -> Vec<Row<'a>> {
    let verdict = |play: &PlaySummary| Some(&checks.iter().find(|it| it.id == play.check)?.verdict);
    plays.iter().filter_map(|play| Some((play, verdict(play)?))).collect()
}

pub(super) fn markdown_table(rows: &[Row]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut table = String::from("| Play | Status | Time | What was seen |\n|---|---|---|---|\n");
    for (play, Verdict { status, message, evidence, .. }) in rows {
        let lines: Vec<_> = [message].into_iter().chain(evidence).map(|it| markdown(it)).collect();
        let (status, seconds, seen) = (status.word(), play.seconds(), lines.join("<br>"));
        table += &format!("| {} | {status} | {seconds:.1} s | {seen} |\n", play.name);
    }
    table + "\n"
}

pub(super) fn html(rows: &[Row], media: &[Media], paths: &[String]) -> Markup {
    html! {
        @if !rows.is_empty() { h3 { "Plays" } }
        @for (play, verdict) in rows {
            details.play.(verdict.status.word()) open[verdict.status == Status::Fail] {
                summary {
                    span.word { (verdict.status.word()) } " " (entries::link(&play.check, &play.name)) " "
                    span.quiet { (format!("{:.1} s: {}", play.seconds(), verdict.message)) }
                }
                @for line in &verdict.evidence { p.seen.quiet { "Seen: " (line) } }
                div.media {
                    @for (media, path) in media.iter().zip(paths) {
                        @if play.files.contains(path) { (figure(media, path)) }
                    }
                }
            }
        }
    }
}

pub(super) fn figure(media: &Media, path: &str) -> Markup {
    let caption = |remark: &str| html! { figcaption.quiet { a href=(path) { (media.name) } " (" (remark) ")" } };
    html! {
        @match media.kind {
            MediaKind::Screenshot => figure {
                img alt={ "The game at: " (media.name) } src=(path);
                figcaption.quiet { (media.name) " (a picture is not masked)" }
            },
            MediaKind::Clip => figure {
                video controls muted preload="metadata" src=(path) {}
                (caption("a video is not masked"))
            },
            MediaKind::Log => figure.log {
                (caption("the log's last lines"))
                pre { code { (last_lines(&String::from_utf8_lossy(&media.bytes))) } }
            },
        }
    }
}

/// Without the events for upstream's harness, of which each of smoke's own requests causes one.
fn last_lines(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.contains(" SDVD_EVENT {")).collect();
    lines[lines.len().saturating_sub(LAST_LINES)..].join("\n")
}
