//! `smoke diff`: where does a deployment differ from the fake of its build?
//!
//! The fake is asked in several states, and what its answers have in common becomes the reference. The ledger's
//! `conformance.toml` says which values may differ from the fake's, and why.

mod answer;
mod body;
mod compare;
mod excerpt;
mod fields;
mod finding;
mod leeway;
mod log;
mod nearest;
mod question;
pub mod recorded;
mod redaction;
mod reference;
mod reply;
mod report;
mod sample;
mod save;
mod settings;
mod shape;
mod tally;
mod tour;
mod witness;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use url::Url;

pub use compare::Comparison;
pub use finding::{Finding, Kind};
pub use nearest::{Comparer, names_no_commit};
pub use question::Question;
pub use report::{Listed, Report};
pub use sample::Seen;
pub use tally::Discrepancy;

use smoke_core::command::{Error, block_on, print};
use smoke_core::judge::Outcome;
use smoke_core::options::{FailOn, Options, RunArgs, TIMEOUT};
use smoke_core::report::{path_in_a_file, pretty};

const MAX_RESERVE: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The folder of an earlier run, in place of a target
    #[arg(conflicts_with_all = ["targets", "write", "disposable", "watch", "client"])]
    pub run_dir: Option<PathBuf>,
    /// A folder that `smoke accept` has written to; its builds join the built-in ones
    #[arg(long, value_name = "DIR")]
    pub observations: Option<PathBuf>,
    /// Compare with this build's profile, whatever the target calls itself
    #[arg(long, value_name = "ID")]
    pub build: Option<String>,
    /// Also compare the test client at this address. One beside the server's container is found without it
    #[arg(long, value_name = "URL", value_parser = client_url)]
    pub client: Option<Url>,
    #[command(flatten)]
    pub run: RunArgs,
}

pub fn main(args: DiffArgs) -> Result<u8, Error> {
    if args.run.reveal || args.run.fail_on != FailOn::Fail {
        return Err(Error::Usage("--reveal and --fail-on are for smoke run: diff compares masked answers, and has no warnings".into()));
    }
    if args.client.is_some() && args.run.targets.len() > 1 {
        return Err(Error::Usage(
            "--client belongs to one deployment, so give one --target".into(),
        ));
    }
    let mut comparer = Comparer::open(args.observations.as_deref())?;
    let (build, as_json) = (args.build.as_deref(), args.run.json);
    build
        .map(|id| observations::builds::find(&comparer.profiles, id))
        .transpose()
        .map_err(Error::Usage)?;
    let report = match args.run_dir {
        Some(folder) => {
            let timeout = args.run.timeout.unwrap_or(TIMEOUT);
            comparer.deadline = Some(Instant::now() + timeout - reserve(timeout) / 4);
            block_on(of_run(&mut comparer, &folder, build))??
        }
        None => {
            let options =
                Options { client: args.client, ..Options::new(args.run).map_err(Error::Usage)? };
            match block_on(of_targets(&mut comparer, options, build))?? {
                Some(report) => report,
                None => return Ok(Outcome::Interrupted.exit_status()),
            }
        }
    };
    print(&if as_json { pretty(&report) } else { report.render() })?;
    Ok(report.outcome().exit_status())
}

fn client_url(text: &str) -> Result<Url, &'static str> {
    let is_plain = |url: &Url| url.username().is_empty() && url.password().is_none();
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.filter(is_plain).ok_or("give a URL without a login, as in http://127.0.0.1:5123")
}

/// What the run leaves of `time`: half for comparing, and half for writing.
fn reserve(time: Duration) -> Duration {
    (time / 3).min(MAX_RESERVE)
}

/// A run with the further questions, compared before its folder is written. `None` if it was interrupted.
pub async fn of_targets(
    comparer: &mut Comparer,
    options: Options,
    build: Option<&str>,
) -> Result<Option<Report>, Error> {
    let reserve = reserve(options.timeout - options.watch.unwrap_or_default());
    let options = Options { probe: true, timeout: options.timeout - reserve, ..options };
    let mut run = smoke_core::run::run(&options).await?;
    comparer.deadline = Some(Instant::now() + run.time_left + reserve / 2);
    let mut report = Report { format: 1, ..Report::default() };
    for checked in run.checked.iter().filter(|_| !run.interrupted) {
        let heading = checked.heading();
        let seen = Seen::of([&heading].into_iter().chain(&checked.entries));
        add(&mut report, comparer, &seen, build).await?;
    }
    run.comparisons = report.comparisons();
    for (comparison, checked) in run.comparisons.iter().zip(&mut run.checked) {
        comparison.add_checks_to(checked);
    }
    let unwritten = |error| Error::Failed(format!("{}: {error}", options.out.display()));
    let (summary, written) = smoke_core::report::write(&run, &options.out);
    written.map_err(unwritten)?;
    if let Some(withheld) = summary.withheld.first() {
        return Err(Error::Failed(withheld.clone()));
    }
    if run.interrupted {
        return Ok(None);
    }
    let folder = Path::new(&summary.run_dir);
    report.run_dir = path_in_a_file(folder);
    std::fs::write(folder.join("diff.json"), pretty(&report)).map_err(unwritten)?;
    Ok(Some(Report { run_dir: summary.run_dir, ..report }))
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
        add(&mut report, comparer, &seen, build).await?;
    }
    Ok(report)
}

async fn add(
    report: &mut Report,
    comparer: &mut Comparer,
    seen: &Seen<'_>,
    build: Option<&str>,
) -> Result<(), Error> {
    let compared = comparer.compare(seen, build).await?;
    report.add(seen, &compared, &comparer.witnesses(&compared.profile));
    Ok(())
}
