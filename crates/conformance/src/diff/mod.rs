//! `smoke diff`: where does a deployment differ from the fake of its build?
//!
//! The fake is asked in several states, and what its answers have in common becomes the reference. The ledger's
//! `conformance.toml` says which values may differ from the fake's, and why.

mod answer;
mod body;
mod compare;
mod fields;
mod finding;
mod leeway;
mod log;
mod nearest;
pub mod recorded;
mod reference;
mod report;
mod sample;
mod shape;
mod witness;

use std::path::{Path, PathBuf};

pub use compare::{Comparison, Discrepancy};
pub use finding::{Finding, Kind};
pub use nearest::{Comparer, names_no_commit};
pub use report::{Listed, Report};
pub use sample::{Question, Seen};

use smoke_core::command::{Error, block_on, print};
use smoke_core::judge::Outcome;
use smoke_core::options::{FailOn, Options, RunArgs};
use smoke_core::report::pretty;

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The folder of an earlier run, in place of a target
    #[arg(conflicts_with_all = ["targets", "write", "disposable", "watch"])]
    pub run_dir: Option<PathBuf>,
    /// A folder that `smoke accept` has written to; its builds join the built-in ones
    #[arg(long, value_name = "DIR")]
    pub observations: Option<PathBuf>,
    /// Compare with this build's profile, whatever the target calls itself
    #[arg(long, value_name = "ID")]
    pub build: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

pub fn main(args: DiffArgs) -> Result<u8, Error> {
    if args.run.reveal || args.run.fail_on != FailOn::Fail {
        return Err(Error::Usage("--reveal and --fail-on are for smoke run: diff compares masked answers, and has no warnings".into()));
    }
    let mut comparer = Comparer::open(args.observations.as_deref())?;
    let (build, as_json) = (args.build.as_deref(), args.run.json);
    build
        .map(|id| observations::builds::find(&comparer.profiles, id))
        .transpose()
        .map_err(Error::Usage)?;
    let is_new = args.run_dir.is_none();
    let run_dir = match args.run_dir {
        Some(folder) => folder,
        None => match block_on(record(args.run))?? {
            Some(folder) => folder,
            None => return Ok(Outcome::Interrupted.exit_status()),
        },
    };
    let report = block_on(of_run(&mut comparer, &run_dir, build))??;
    let json = pretty(&report);
    if is_new {
        let path = run_dir.join("diff.json");
        std::fs::write(&path, &json)
            .map_err(|error| Error::Failed(format!("{}: {error}", path.display())))?;
    }
    let text = if as_json { json } else { report.render() };
    print(&text)?;
    Ok(report.outcome().exit_status())
}

/// A run with the further questions. Gives its folder, or `None` if it was interrupted.
pub async fn record(args: RunArgs) -> Result<Option<PathBuf>, Error> {
    let options = Options { probe: true, ..Options::new(args).map_err(Error::Usage)? };
    let run = smoke_core::run::run(&options).await?;
    let (summary, written) = smoke_core::report::write(&run, &options.out);
    written.map_err(|error| Error::Failed(format!("{}: {error}", options.out.display())))?;
    if let Some(withheld) = summary.withheld.iter().find(|it| it.starts_with("recording")) {
        return Err(Error::Failed(withheld.clone()));
    }
    Ok((!run.interrupted).then(|| summary.run_dir.into()))
}

/// Only what the folder holds is compared, so nothing that the mask kept out of it can be shown.
pub async fn of_run(
    comparer: &mut Comparer,
    run_dir: &Path,
    build: Option<&str>,
) -> Result<Report, Error> {
    let mut report =
        Report { format: 1, run_dir: run_dir.display().to_string(), ..Report::default() };
    for seen in Seen::each_of(&recorded::read_run(run_dir)?.entries) {
        let compared = comparer.compare(&seen, build).await?;
        report.add(&seen, &compared, &comparer.witnesses(&compared.profile));
    }
    Ok(report)
}
