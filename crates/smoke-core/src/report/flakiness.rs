//! `flakiness.jsonl`, beside the run folders: a line for each target of each run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::summary::PastRun;
use super::{Run, Summary, folder, json_lines};
use crate::judge::Status;

const FORMAT: u32 = 1;
const RUNS_LOOKED_AT: usize = 20;
/// Only the file's end is read, however old it grows.
const TAIL_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    run: String,
    key: String,
    checks: BTreeMap<String, Status>,
}

impl Line {
    fn past_run(&self) -> Option<PastRun> {
        let has = |status| self.checks.values().any(|it| *it == status);
        let saw_a_game = self.checks.get("game-loop").is_some_and(|it| *it != Status::Skip);
        let status = if has(Status::Fail) {
            Status::Fail
        } else if !saw_a_game {
            Status::Skip
        } else if has(Status::Warn) {
            Status::Warn
        } else {
            Status::Pass
        };
        Some(PastRun { started: folder::time_of(&self.run)?, status })
    }
}

/// Adds this run, and gives each target its history and the checks that have been flaky.
pub(super) fn note(results: &Path, run: &Run, summary: &mut Summary) -> io::Result<()> {
    if run.interrupted {
        return Ok(());
    }
    let path = results.join("flakiness.jsonl");
    let mut file = File::options().create(true).append(true).read(true).open(path)?;
    let new_lines = run.checked.iter().map(|checked| Line {
        format: FORMAT,
        run: summary.run_id(),
        key: checked.key.clone(),
        checks: checked.checks.iter().map(|it| (it.id.clone(), it.verdict.status)).collect(),
    });
    file.write_all(json_lines(new_lines).as_bytes())?;

    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut tail)?;
    let lines = tail.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Line>);
    let lines: Vec<_> = lines.filter(|line| line.format == FORMAT).collect();
    for (checked, target) in run.checked.iter().zip(&mut summary.targets) {
        let all = lines.iter().rev().filter(|line| line.key == checked.key);
        let cause = checked.checks.iter().find(|check| check.is(Status::Fail));
        target.failing_since = cause.and_then(|check| failing_since(all.clone(), &check.id));
        let history = all.take(RUNS_LOOKED_AT);
        target.history = history.clone().filter_map(Line::past_run).collect();
        target.history.reverse();
        let statuses = |id| history.clone().filter_map(move |line| line.checks.get(id).copied());
        let flaky = checked.checks.iter().filter(|check| is_flaky(statuses(&check.id)));
        target.flaky = flaky.map(|check| check.id.clone()).collect();
    }
    Ok(())
}

/// A run that skipped the check saw no recovery.
fn failing_since<'a>(newest_first: impl Iterator<Item = &'a Line>, id: &str) -> Option<Timestamp> {
    let seen = newest_first.filter_map(|line| Some((line, *line.checks.get(id)?)));
    let seen = seen.filter(|(_, status)| *status != Status::Skip);
    let (first, _) = seen.take_while(|(_, status)| *status == Status::Fail).last()?;
    folder::time_of(&first.run)
}

/// One outage and its repair are two changes. A third makes a pattern.
fn is_flaky(statuses: impl Iterator<Item = Status>) -> bool {
    let mut failed: Vec<_> =
        statuses.filter(|it| *it != Status::Skip).map(|it| it == Status::Fail).collect();
    failed.dedup();
    failed.len() > 3
}

#[cfg(test)]
mod tests {
    use super::Status::*;

    #[test]
    fn a_failure_dates_from_the_run_after_the_last_recovery() {
        let line = |(status, hour)| super::Line {
            format: 1,
            run: format!("2027-01-04T0{hour}-00-00.000Z-1.5.0_1.6.15"),
            key: String::new(),
            checks: [("boot".into(), status)].into(),
        };
        let lines: Vec<_> =
            [Fail, Warn, Skip, Fail, Skip, Fail].into_iter().zip(0..).map(line).collect();
        let since = super::failing_since(lines.iter().rev(), "boot");
        assert_eq!(since, "2027-01-04T03:00:00Z".parse().ok());
    }

    #[test]
    fn one_outage_is_not_flaky_and_a_second_is() {
        assert!(!super::is_flaky([Pass, Fail, Skip, Fail, Warn, Pass].into_iter()));
        assert!(super::is_flaky([Pass, Fail, Pass, Fail].into_iter()));
    }
}
