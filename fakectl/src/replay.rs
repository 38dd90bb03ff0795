//! `fakectl replay`.

use crate::{failure::Failure, output::Output};
use farm::record::{self, RULES, Replayed};
use std::{
    fmt::Display,
    fs::File,
    io::BufReader,
    path::{self, Path},
};

#[derive(serde::Serialize)]
struct Report {
    steps: u64,
    hash: String,
    /// The first step whose hash today's rules have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules_changed_at: Option<u64>,
}

pub fn run(
    file: &Path,
    any_build: bool,
    copy: Option<&Path>,
    output: Output,
) -> Result<(), Failure> {
    let record = BufReader::new(File::open(file).map_err(|error| about(file, error))?);
    let replayed = match copy {
        Some(copy) => rewrite(file, record, any_build, copy)?,
        None => record::replay(record, any_build).map_err(|error| about(file, error))?,
    };
    let mut text = describe(&replayed);
    if let Some(copy) = copy {
        text += &format!("\nWrote the record anew to {}", copy.display());
    } else if replayed.first_change.is_some() {
        return Err(about(file, format!("{text}. To write it anew, add --rewrite NEW_FILE")));
    }
    let Replayed { steps, hash, first_change, .. } = replayed;
    let report = Report { steps, hash, rules_changed_at: first_change.map(|change| change.step) };
    output.show(&report, |_| text);
    Ok(())
}

/// The copy appears whole or not at all, and never in the place of another file.
fn rewrite(
    file: &Path,
    record: BufReader<File>,
    any_build: bool,
    copy: &Path,
) -> Result<Replayed, Failure> {
    if copy.symlink_metadata().is_ok() {
        return Err(about(copy, "it exists, so it was left as it is; name a new file"));
    }
    let mut folder = path::absolute(copy).map_err(|error| about(copy, error))?;
    folder.pop();
    let mut draft = tempfile::NamedTempFile::new_in(folder).map_err(|error| about(copy, error))?;
    let replayed =
        record::rewrite(record, any_build, &mut draft).map_err(|error| about(file, error))?;
    draft.persist_noclobber(copy).map_err(|failed| about(copy, failed.error))?;
    Ok(replayed)
}

fn describe(Replayed { steps, hash, recorded_rules, first_change }: &Replayed) -> String {
    match first_change {
        None => format!("{steps} steps replay the same, to hash {hash}"),
        Some(change) => format!(
            "the rules changed since this record was made (edition {recorded_rules}, now {RULES}): \
             {change}. All {steps} steps played, to hash {hash}"
        ),
    }
}

fn about(file: &Path, cause: impl Display) -> Failure {
    Failure::failed(format!("{}: {cause}", file.display()))
}
