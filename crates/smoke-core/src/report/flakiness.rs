//! `flakiness.jsonl`, beside the run folders: a line for each target of each run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Run, Summary, json_lines};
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

/// Adds this run, and marks the checks that have been flaky.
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
        let history =
            lines.iter().rev().filter(|line| line.key == checked.key).take(RUNS_LOOKED_AT);
        let statuses = |id| history.clone().filter_map(move |line| line.checks.get(id).copied());
        let flaky = checked.checks.iter().filter(|check| is_flaky(statuses(&check.id)));
        target.flaky = flaky.map(|check| check.id.clone()).collect();
    }
    Ok(())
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
    fn one_outage_is_not_flaky_and_a_second_is() {
        assert!(!super::is_flaky([Pass, Fail, Skip, Fail, Warn, Pass].into_iter()));
        assert!(super::is_flaky([Pass, Fail, Pass, Fail].into_iter()));
    }
}
