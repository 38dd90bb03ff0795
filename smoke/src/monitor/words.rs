//! The messages.

use jiff::SignedDuration;
use smoke_core::judge::{Restart, span};
use smoke_core::mask::Mask;
use smoke_core::salt::Salt;

use super::alarm::News;
use super::finding::{Finding, Kind};
use super::reading::Reading;
use crate::notify::{Message, Status};

const MAX_FINDINGS: usize = 3;

pub fn of_farm(reading: &Reading, news: &News) -> Message {
    let label = &reading.label;
    let News::Recovered { was, lasted, began_ago } = news else {
        return trouble(label, news, state);
    };
    let mut text =
        format!("{label} has recovered, after {}.\nIt was: {}", length(*lasted), was.cause);
    if was.kind == Kind::Silence && reading.vitals.uptime_seconds > Some(began_ago.as_secs()) {
        text +=
            "\nThe server was not restarted meanwhile, so perhaps only the connection was lost.";
    }
    ok(text)
}

pub fn of_warning(label: &str, news: &News) -> Message {
    let News::Recovered { was, lasted, .. } = news else { return trouble(label, news, state) };
    ok(format!("{label}: a warning is over, after {}.\nIt was: {}", length(*lasted), was.cause))
}

pub fn of_backup(label: &str, news: &News) -> Message {
    let News::Recovered { lasted, .. } = news else {
        return trouble(label, news, |_| "has no good backup of its last save");
    };
    ok(format!("{label} has a verified backup again, after {}.", length(*lasted)))
}

pub fn leftover(finding: &Finding) -> String {
    format!("\nA warning is left: {}\nFix: {}", finding.cause, finding.fix)
}

/// For the terminal, before anything is confirmed.
pub fn first_look(reading: &Reading) -> String {
    match reading.sign.findings().first() {
        Some(Finding { kind, cause, fix, .. }) => {
            format!("{} {}: {cause}. {fix}", reading.label, state(*kind))
        }
        None => format!("{} works", reading.label),
    }
}

fn state(kind: Kind) -> &'static str {
    match kind {
        Kind::Warning => "needs attention",
        Kind::Silence | Kind::Refusal => "cannot be reached",
        Kind::NoVerdict => "gives no verdict",
        Kind::Failure => "is broken",
    }
}

fn ok(text: String) -> Message {
    Message { status: Status::Ok, text }
}

pub fn length(lasted: SignedDuration) -> String {
    // These are smoke's own words, which any mask leaves as they are.
    Mask::new(Salt::default()).text(&span(lasted.as_secs().max(1)))
}

fn trouble(label: &str, news: &News, state: fn(Kind) -> &'static str) -> Message {
    let (findings, opening, note) = match news {
        News::Broke { findings, lasted, is_flapping } => {
            let mut note = format!("It began {} ago.", length(*lasted));
            if *is_flapping {
                note += " It keeps coming back, so its end is told only once that holds.";
            }
            (&findings[..], "", note)
        }
        News::Changed { findings, lasted } => {
            (&findings[..], "Update: ", format!("The trouble began {} ago.", length(*lasted)))
        }
        News::Reminder { findings, lasted } => {
            (&findings[..], "Reminder: ", format!("It has lasted {}.", length(*lasted)))
        }
        News::Recovered { .. } => unreachable!("each caller words its own recovery"),
    };
    let kind = findings.iter().map(|it| it.kind).max().unwrap_or(Kind::NoVerdict);
    let mut lines = Vec::new();
    for Finding { cause, fix, .. } in findings.iter().take(MAX_FINDINGS) {
        lines.push(if lines.is_empty() {
            format!("{opening}{label} {}: {cause}", state(kind))
        } else {
            format!("Also: {cause}")
        });
        lines.extend((!fix.is_empty()).then(|| format!("Fix: {fix}")));
    }
    // One reason to hold back outweighs any to restart.
    let mut costs = findings.iter().filter_map(|it| it.restart);
    let cost = costs.clone().find(|it| *it == Restart::LosesData).or(costs.next());
    lines.extend(cost.map(|it| it.advice().to_owned()));
    let (status, remark) = match kind {
        Kind::Warning => (Status::Warn, None),
        Kind::Silence => (
            Status::Unknown,
            Some("The farm may be fine: this can be the monitor's own connection."),
        ),
        Kind::Refusal | Kind::NoVerdict => (Status::Unknown, None),
        Kind::Failure => (Status::Fail, None),
    };
    lines.extend(remark.map(str::to_owned));
    lines.push(note);
    Message { status, text: lines.join("\n") }
}
