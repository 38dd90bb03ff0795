//! What a run prints at its end. Colours come off again in a pipe and under `NO_COLOR`.

use clap::builder::styling::{AnsiColor, Style};

use super::{Summary, TargetSummary};
use crate::escape::printable;
use crate::judge::{Status, Verdict};

const BOLD: Style = Style::new().bold();

pub fn render(summary: &Summary) -> String {
    let mut lines: Vec<String> = summary.targets.iter().flat_map(target_lines).collect();
    lines.extend(summary.withheld.iter().map(|why| format!("{} {why}", badge(Status::Fail))));
    lines.push(summary.tally());
    if !summary.run_dir.is_empty() {
        lines.push(format!("Report: {}/report.html", printable(&summary.run_dir)));
    }
    lines.join("\n") + "\n"
}

fn target_lines(target: &TargetSummary) -> Vec<String> {
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}", target.target)];
    let width = target.checks.iter().map(|check| check.id.len()).max().unwrap_or_default();
    // Skips that share a reason share a line.
    let mut skips: Vec<(String, Vec<&str>)> = Vec::new();
    for check in &target.checks {
        let Verdict { status, message, .. } = &check.verdict;
        if *status != Status::Skip {
            lines.push(format!("  {} {:width$}  {message}", badge(*status), check.id));
            lines.extend(details(&check.verdict).iter().map(|line| format!("       {line}")));
            continue;
        }
        let why = check.skipped_for.as_ref().map_or(message.clone(), |id| format!("see {id}"));
        match skips.iter_mut().find(|(other, _)| *other == why) {
            Some((_, ids)) => ids.push(&check.id),
            None => skips.push((why, vec![&check.id])),
        }
    }
    let skip = badge(Status::Skip);
    lines.extend(skips.iter().map(|(why, ids)| format!("  {skip} {}: {why}", ids.join(", "))));
    if !target.flaky.is_empty() {
        lines.push(format!("  On and off in recent runs: {}", target.flaky.join(", ")));
    }
    let (status, headline) = target.headline();
    let style = style(status).bold();
    lines.push(format!("\n{style}{headline}{style:#}"));
    lines.extend(target.with(Status::Fail).next().map(|cause| cause.verdict.fix.clone()));
    lines.push(String::new());
    lines
}

/// The lines under a verdict's message: its evidence, its fix, and what a restart would do.
pub(super) fn details(verdict: &Verdict<String>) -> Vec<String> {
    let evidence = verdict.evidence.iter().map(|line| format!("Seen: {line}"));
    let fix = (!verdict.fix.is_empty()).then(|| format!("Fix: {}", verdict.fix));
    evidence.chain(fix).chain(verdict.restart.map(|it| it.advice().to_owned())).collect()
}

fn style(status: Status) -> Style {
    match status {
        Status::Pass => AnsiColor::Green.on_default(),
        Status::Warn => AnsiColor::Yellow.on_default(),
        Status::Fail => AnsiColor::Red.on_default().bold(),
        Status::Skip => Style::new().dimmed(),
    }
}

fn badge(status: Status) -> String {
    let style = style(status);
    format!("{style}{}{style:#}", status.word())
}
