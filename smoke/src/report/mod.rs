//! Stage 4: the run folder, and what is printed.

mod ctrf;
pub mod escape;
mod flakiness;
mod folder;
mod html;
mod junit;
mod markdown;
pub mod recording;
mod summary;
pub mod terminal;
mod timing_plot;

use std::path::Path;

use serde::Serialize;

pub use folder::RunFolder;
pub use summary::{Outcome, Summary, TargetSummary, UNKNOWN_BUILD};

use crate::cli::Error;
use crate::run::Run;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes the run folder. The summary that comes back has been through redaction's second pass.
pub fn write(run: &Run, results: &Path) -> Result<Summary, Error> {
    let unwritable = |error| Error::Failed(format!("{}: {error}", results.display()));
    let mut summary = Summary::of(run);
    let mut builds = summary.targets.iter().map(|target| target.build_id.as_str());
    let build = builds.find(|build| *build != UNKNOWN_BUILD).unwrap_or(UNKNOWN_BUILD);
    let mut folder = RunFolder::create(results, run.started, build, run.redactor.second_pass())
        .map_err(unwritable)?;
    summary.run_dir = folder.path().to_string_lossy().into_owned();
    flakiness::note(results, run, &mut summary).map_err(unwritable)?;

    for (checked, target) in run.checked.iter().zip(&summary.targets) {
        for (media, path) in checked.media.iter().zip(&target.media) {
            folder.write_bytes(path, &media.bytes).map_err(unwritable)?;
        }
    }
    let files = [
        (recording::FILE, json_lines(recording::entries(run))),
        ("diagnostics/infrastructure.jsonl", json_lines(&run.events)),
        ("run-metadata.json", pretty(&summary::Metadata::of(run, &summary))),
        ("ctrf-report.json", pretty(&ctrf::Report::of(&summary))),
        ("junit.xml", junit::render(&summary)),
        ("summary.md", markdown::render(&summary)),
    ];
    for (name, text) in files {
        folder.write(name, &text).map_err(unwritable)?;
    }
    if let Some(page) = folder.redact("report.html", &html::render(&summary, run)) {
        let page = html::embed_pictures(page, &summary, run);
        folder.write_bytes("report.html", page.as_bytes()).map_err(unwritable)?;
    }
    summary.withhold(&folder.withheld);
    let written = folder.write("summary.json", &pretty(&summary)).map_err(unwritable)?;
    crate::diff::recorded::seal(folder.path()).map_err(unwritable)?;
    let masked = written.and_then(|text| serde_json::from_str(&text).ok());
    let masked: Summary = masked.ok_or_else(|| Error::Failed(folder.withheld.join("; ")))?;
    // The caller chose this path, and needs it whole even if it names the host.
    Ok(Summary { run_dir: summary.run_dir, ..masked })
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have only text as keys") + "\n"
}

fn json_lines(values: impl IntoIterator<Item = impl Serialize>) -> String {
    let line = |value| serde_json::to_string(&value).expect("our types have only text as keys");
    values.into_iter().map(|value| line(value) + "\n").collect()
}
