//! Stage 5: the run folder, and what is printed. It is given only masked text.

mod ctrf;
pub mod discrepancies;
mod entries;
mod flakiness;
mod folder;
mod html;
mod junit;
mod markdown;
mod outline;
mod plays;
pub mod seal;
mod summary;
pub mod terminal;
mod timing_plot;

use std::io;
use std::path::{Component, Path};
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;

pub use folder::RunFolder;
pub use summary::{Summary, TargetSummary, UNKNOWN_BUILD};

use crate::events::Event;
use crate::mask::{Checked, Mask, MediaKind, recording};
use crate::options::Level;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Run {
    pub started: Timestamp,
    pub duration_ms: u64,
    /// Of `--timeout`.
    pub time_left: Duration,
    pub level: Level,
    pub interrupted: bool,
    /// One for each deployment, and one for each target that showed none.
    pub checked: Vec<Checked>,
    /// Only `smoke diff` has any.
    pub comparisons: Vec<discrepancies::Comparison>,
    pub events: Vec<Event>,
    pub mask: Mask,
}

/// Writes the run folder. The summary comes back even if that fails.
pub fn write(run: &Run, results: &Path) -> (Summary, io::Result<()>) {
    let mut summary = Summary::of(run);
    let mut builds = run.checked.iter().filter_map(|checked| checked.build_id.as_deref());
    let folder =
        RunFolder::create(results, run.started, builds.next().unwrap_or(UNKNOWN_BUILD), &run.mask);
    let written = folder.and_then(|mut folder| {
        let path = folder.path().to_owned();
        summary.run_dir = path_in_a_file(&path);
        let written = fill(&mut folder, results, run, &mut summary);
        summary.run_dir = path.to_string_lossy().into_owned();
        written
    });
    if written.is_err() {
        summary.run_dir.clear();
    }
    (summary, written)
}

/// A path that starts outside the working folder may hold the user's name.
pub fn path_in_a_file(path: &Path) -> String {
    let is_below =
        path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    let shown = if is_below { path.as_os_str() } else { path.file_name().unwrap_or_default() };
    shown.to_string_lossy().into_owned()
}

fn fill(
    folder: &mut RunFolder,
    results: &Path,
    run: &Run,
    summary: &mut Summary,
) -> io::Result<()> {
    flakiness::note(results, run, summary)?;
    for (checked, target) in run.checked.iter().zip(&summary.targets) {
        for (media, path) in checked.media.iter().zip(&target.media) {
            match media.kind {
                MediaKind::Log => folder.write(path, &String::from_utf8_lossy(&media.bytes))?,
                _ => folder.write_bytes(path, &media.bytes)?,
            }
        }
    }
    let entries = recording::entries(run.started, run.level, &run.checked);
    folder.write_lines(recording::FILE, entries.iter().map(|entry| json_lines([entry])))?;
    folder.write("diagnostics/infrastructure.jsonl", &json_lines(&run.events))?;
    folder.write("run-metadata.json", &pretty(&summary::Metadata::of(run, summary)))?;
    folder.write("ctrf-report.json", &pretty(&ctrf::Report::of(summary)))?;
    folder.write("junit.xml", &junit::render(summary))?;
    folder.write("summary.md", &markdown::render(summary, run))?;
    let page = html::render(summary, run);
    if folder.admits("report.html", &page) {
        folder.write_bytes("report.html", html::complete(page, summary, run).as_bytes())?;
    }
    summary.withhold(&folder.withheld);
    folder.write(seal::SUMMARY, &pretty(summary))?;
    seal::write(folder.path())
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have only text as keys") + "\n"
}

fn json_lines(values: impl IntoIterator<Item = impl Serialize>) -> String {
    let line = |value| serde_json::to_string(&value).expect("our types have only text as keys");
    values.into_iter().map(|value| line(value) + "\n").collect()
}
