//! What a run prints at its end. Colours come off again in a pipe and under `NO_COLOR`.

use std::io::IsTerminal;

use clap::builder::styling::{AnsiColor, Style};

use super::outline::{self, Step};
use super::{Summary, TargetSummary, entries, plays};
use crate::escape::printable;
use crate::judge::{CheckResult, Status, Verdict, answers};

const BOLD: Style = Style::new().bold();
const INDENT: &str = "       ";

pub fn render(summary: &Summary) -> String {
    // On a screen the passes would push the answers out of sight. A log has room for them.
    let folds_passes = std::io::stdout().is_terminal() && !summary.is_revealed;
    let mut lines: Vec<String> =
        summary.targets.iter().flat_map(|it| target_lines(it, folds_passes)).collect();
    lines.extend(summary.withheld.iter().map(|why| format!("{} {why}", badge(Status::Fail))));
    lines.push(summary.tally());
    lines.push(if summary.is_revealed {
        "Names and addresses are shown here, and masked in the files.".into()
    } else {
        format!("{} --reveal shows all but the keys.", outline::MASKED)
    });
    if !summary.run_dir.is_empty() {
        lines.push(format!("Report: {}/report.html", printable(&summary.run_dir)));
    }
    lines.join("\n") + "\n"
}

fn target_lines(target: &TargetSummary, folds_passes: bool) -> Vec<String> {
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}", target.target)];
    for answer in answers(&target.checks) {
        let (style, word) = (style(answer.status), answer.word());
        lines.push(format!("  {:20}  {style}{word}{style:#}: {}", answer.question, answer.reason));
    }
    let (status, headline) = target.headline();
    let bold = style(status).bold();
    lines.push(format!("\n{bold}{headline}{bold:#}"));
    if let Some(caption) = outline::history_caption(target) {
        let sign = |status| format!("{0}{1}{0:#}", style(status), outline::sign(status));
        let strip: String = target.history.iter().map(|run| sign(run.status)).collect();
        lines.push(format!("{strip}  {caption}"));
    }
    if !target.flaky.is_empty() {
        lines.push(format!("On and off in recent runs: {}", target.flaky.join(", ")));
    }
    let mut part = |title: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.push(format!("\n{BOLD}{title}{BOLD:#}"));
            lines.extend(body);
        }
    };
    let alarms = outline::alarms(target);
    let note = outline::where_to_run(&alarms).map(|note| format!("  {note}"));
    part("What to do", note.into_iter().chain(alarms.into_iter().flat_map(alarm_lines)).collect());
    part("Plays", target.play_rows().into_iter().flat_map(play_lines).collect());
    let skip =
        |(ids, why): (Vec<&str>, _)| format!("  {} {}: {why}", badge(Status::Skip), ids.join(", "));
    part("Not checked", outline::unchecked(target).into_iter().map(skip).collect());
    part("Passed", pass_lines(target, folds_passes));
    lines.push(String::new());
    lines
}

fn alarm_lines(check: &CheckResult<String>) -> Vec<String> {
    let Verdict { status, message, evidence, restart, .. } = &check.verdict;
    let mut lines = vec![format!("  {} {}  {message}", badge(*status), check.id)];
    lines.extend(evidence.iter().map(|line| format!("{INDENT}Seen: {line}")));
    lines.extend(restart.map(|it| format!("{INDENT}{}", it.advice())));
    for (index, step) in outline::steps(&check.verdict).into_iter().enumerate() {
        lines.push(match step {
            Step::Words(words) if index == 0 => format!("{INDENT}Fix: {words}"),
            Step::Words(words) => format!("{INDENT}{words}"),
            Step::Command(command) => format!("{INDENT}    {BOLD}{command}{BOLD:#}"),
        });
    }
    lines.extend(entries::command(check).map(|command| format!("{INDENT}More: {command}")));
    lines
}

fn play_lines((play, verdict): plays::Row) -> Vec<String> {
    let (badge, seconds) = (badge(verdict.status), play.seconds());
    let line = format!("  {badge} {:14} {seconds:5.1} s  {}", play.name, verdict.message);
    let files = play.files.iter().filter(|_| verdict.status == Status::Fail);
    [line].into_iter().chain(files.map(|path| format!("{INDENT}{path}"))).collect()
}

fn pass_lines(target: &TargetSummary, is_folded: bool) -> Vec<String> {
    let ids: Vec<_> = target.with(Status::Pass).map(|check| check.id.as_str()).collect();
    let (pass, width) = (badge(Status::Pass), ids.iter().map(|id| id.len()).max().unwrap_or(0));
    if is_folded && !ids.is_empty() {
        return vec![format!("  {pass} {}", ids.join(", "))];
    }
    let line =
        |it: &CheckResult<String>| format!("  {pass} {:width$}  {}", it.id, it.verdict.message);
    target.with(Status::Pass).map(line).collect()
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
