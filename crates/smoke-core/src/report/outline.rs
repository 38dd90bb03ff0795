//! What the page and the terminal both say after the answers, in the reader's order.

use jiff::Timestamp;

use super::TargetSummary;
use crate::judge::{CheckResult, Status, Verdict, span};

pub(super) const MASKED: &str = "Names, ids, addresses and keys are masked.";

#[derive(Debug, PartialEq)]
pub(super) enum Step<'a> {
    Words(String),
    Command(&'a str),
}

/// The failures and then the warnings, causes before their effects.
pub(super) fn alarms(target: &TargetSummary) -> Vec<&CheckResult<String>> {
    let failures = target.with(Status::Fail).filter(|check| !super::discrepancies::is_one(check));
    failures.chain(target.with(Status::Warn)).collect()
}

pub(super) fn where_to_run(alarms: &[&CheckResult<String>]) -> Option<&'static str> {
    let has =
        |start| alarms.iter().flat_map(|it| &it.verdict.commands).any(|it| it.starts_with(start));
    if has("docker compose ") {
        Some("Run docker commands on the server, in the folder of its compose file.")
    } else {
        (has("cd ") || has("docker ") || has("sudo docker "))
            .then_some("Run docker commands on the server.")
    }
}

/// A fix, cut so that each command stands alone.
pub(super) fn steps(verdict: &Verdict<String>) -> Vec<Step<'_>> {
    let words = |text: &str| {
        let text = text.trim_start_matches([')', ',', '.', ' ']).trim_end();
        let text = text.strip_suffix(" (").map_or(text.to_owned(), |it| format!("{it}:"));
        (!text.is_empty()).then_some(Step::Words(text))
    };
    let (mut steps, mut rest) = (Vec::new(), verdict.fix.as_str());
    for command in &verdict.commands {
        if let Some((before, after)) = rest.split_once(command.as_str()) {
            steps.extend(words(before));
            steps.push(Step::Command(command));
            rest = after;
        }
    }
    steps.extend(words(rest));
    steps
}

/// The ids of the skipped checks that share a reason, and that reason.
pub(super) fn unchecked(target: &TargetSummary) -> Vec<(Vec<&str>, String)> {
    let mut groups: Vec<(Vec<&str>, String)> = Vec::new();
    for check in target.with(Status::Skip) {
        let cause = check.skipped_for.as_ref();
        let why = cause.map_or(check.verdict.message.clone(), |id| format!("see {id}"));
        match groups.iter_mut().find(|(_, other)| *other == why) {
            Some((ids, _)) => ids.push(&check.id),
            None => groups.push((vec![&check.id], why)),
        }
    }
    groups
}

/// `None` for a first run, which has no history.
pub(super) fn history_caption(target: &TargetSummary) -> Option<String> {
    let [first, .., last] = &target.history[..] else { return None };
    let runs = format!("The last {} runs", target.history.len());
    let Some((since, cause)) = target.failing_since.zip(target.with(Status::Fail).next()) else {
        return Some(format!("{runs}, from {}", time(first.started)));
    };
    let failing = format!("{runs}: {} failing since {}", cause.id, time(since));
    Some(match last.started.duration_since(since).as_secs() {
        ..60 => failing,
        seconds => format!("{failing}, for {}", span(seconds).render(str::to_owned)),
    })
}

/// So that the strip can be read without its colours.
pub(super) fn sign(status: Status) -> char {
    match status {
        Status::Pass => '✓',
        Status::Warn => '!',
        Status::Fail => '✗',
        Status::Skip => '?',
    }
}

pub(super) fn time(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

#[cfg(test)]
mod tests {
    use super::Step::*;

    #[test]
    fn a_command_is_cut_out_of_its_sentence_without_the_punctuation() {
        let verdict = serde_json::json!({"status": "fail", "message": "", "commands": ["a b", "c"],
            "fix": "Keep it (a b), then run: c."});
        assert_eq!(
            super::steps(&serde_json::from_value(verdict).unwrap()),
            [Words("Keep it:".into()), Command("a b"), Words("then run:".into()), Command("c")]
        );
    }
}
