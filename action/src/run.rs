//! The job that holds the secrets. It starts `smoke` without a shell.

use crate::{outcome::Outcome, request::Request, runner};
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

#[derive(clap::Args)]
pub struct RunArgs {
    #[arg(long, env = "REQUEST")]
    request: Request,
    /// More arguments for `smoke run --disposable`, quoted as in a shell
    #[arg(long, env = "ARGUMENTS", default_value = "", allow_hyphen_values = true)]
    arguments: String,
    #[arg(long, env = "SMOKE")]
    smoke: PathBuf,
    /// A folder that is not there yet, so that no earlier result can be taken for this one
    #[arg(long, env = "RESULTS")]
    results: PathBuf,
}

pub fn main(args: &RunArgs) -> Result<()> {
    let arguments = shlex::split(&args.arguments).context("the arguments have an open quote")?;
    fs::create_dir(&args.results)
        .with_context(|| format!("cannot make {}", args.results.display()))?;
    let mut smoke = Command::new(&args.smoke);
    smoke.args(["run", "--disposable", "--out"]).arg(&args.results).args(arguments);
    smoke.args(args.request.filter.text().map(|filter| format!("--filter={filter}")));
    let (is_success, complaint) = runner::without_commands(|| follow(smoke))?;

    let mut outcome = Outcome::default();
    if let Some(folder) = run_folder(&args.results)? {
        outcome = Outcome::in_ctrf(&fs::read(folder.join(CTRF))?)?;
        runner::add_to_summary(&fs::read_to_string(folder.join("summary.md"))?)?;
        runner::set_output("folder", &folder.to_string_lossy())?;
    } else {
        runner::add_to_summary("# smoke\n\nNo play was run. The step's log says why.")?;
    }
    if !is_success && outcome.troubles.is_empty() {
        outcome.troubles.push(complaint.unwrap_or("smoke reached no verdict".into()));
    }
    let outcome = outcome.bounded();
    runner::set_output("outcome", &serde_json::to_string(&outcome)?)?;
    ensure!(outcome.is_a_pass(), "the plays did not pass\n{}", outcome.troubles.join("\n"));
    Ok(())
}

const CTRF: &str = "ctrf-report.json";

/// Whether `smoke` succeeded, and its last complaint.
fn follow(mut smoke: Command) -> Result<(bool, Option<String>)> {
    let smoke = smoke.stdin(Stdio::null()).stderr(Stdio::piped());
    let mut running = smoke.spawn().context("cannot start smoke")?;
    let mut complaint = None;
    for line in BufReader::new(running.stderr.take().expect("it is piped")).lines() {
        let line = line?;
        println!("{line}");
        if line.starts_with("smoke: ") || line.starts_with("error: ") {
            complaint = Some(line);
        }
    }
    Ok((running.wait()?.success(), complaint))
}

fn run_folder(results: &Path) -> Result<Option<PathBuf>> {
    let mut entries = fs::read_dir(results)?.flatten().map(|entry| entry.path());
    Ok(entries.find(|path| !path.is_symlink() && path.join(CTRF).is_file()))
}
