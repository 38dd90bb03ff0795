//! The subcommand: its flags, what it prints, and its exit status.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::{Backup, Destination, Error, back_up};
use crate::command;
use crate::escape::printable;
use crate::gather::{Facts, Via, discover};
use crate::judge::{self, Status};
use crate::options::{self, Options, RunArgs};
use crate::reach::Budget;
use crate::reach::{Address, Host, SshFiles, Target, Unreached};
use crate::report;
use crate::state::StateDir;

const FAILED: u8 = 1;
const UNREACHED: u8 = 2;
const INTERRUPTED: u8 = 130;

#[derive(Args)]
pub struct BackupArgs {
    /// docker or ssh://user@host[:port] [default: the hosts of SDVD_DOCKER_HOSTS]
    #[arg(long = "target", value_name = "TARGET", num_args = 1..)]
    targets: Vec<String>,
    /// The folder for the zips, on this machine
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
    /// Then delete this farm's older zips, but for the N newest, and one of each of 14 days and 8 weeks
    #[arg(long, value_name = "N")]
    keep: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Copy only the compose project, or lone server container, of this name
    #[arg(long, value_name = "NAME")]
    deployment: Option<String>,
    /// The server's container, where it is not found by itself
    #[arg(long, value_name = "NAME", conflicts_with = "deployment")]
    container: Option<String>,
    /// Bounds the whole run
    #[arg(long, value_parser = options::duration, default_value = "10m")]
    timeout: Duration,
    /// Read SDVD_DOCKER_HOSTS from this file, unless the environment sets it
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
    /// Where the backup check learns of the copy [default: $XDG_STATE_HOME/fake-junimo/smoke]
    #[arg(long, value_name = "DIR", env = "SMOKE_STATE_DIR")]
    state_dir: Option<PathBuf>,
    #[command(flatten)]
    ssh_files: SshFiles,
}

#[derive(Default, Serialize)]
struct Outcome {
    backups: Vec<Backup>,
    errors: Vec<String>,
    #[serde(skip)]
    exit_status: u8,
}

impl Outcome {
    fn fail(&mut self, exit_status: u8, why: String) {
        self.exit_status = self.exit_status.max(exit_status);
        self.errors.push(why);
    }
}

pub fn main(args: BackupArgs) -> Result<u8, command::Error> {
    let (to, json) = (Destination { folder: args.to, keep: args.keep }, args.json);
    let args = RunArgs {
        targets: args.targets,
        deployment: args.deployment,
        container: args.container,
        timeout: Some(args.timeout),
        env_file: args.env_file,
        state_dir: args.state_dir,
        ssh_files: args.ssh_files,
        ..RunArgs::default()
    };
    let options = Options::new(args).map_err(command::Error::Usage)?;
    if options.targets.iter().any(|it| matches!(it.address, Address::Http(_))) {
        let why = "the API does not serve the saves: backup needs a docker or ssh:// target";
        return Err(command::Error::Usage(why.into()));
    }
    let outcome = command::block_on(every_target(&options, &to))?;
    let outcome = outcome.map_err(|error| command::Error::Failed(error.to_string()))?;

    let text = if json { report::pretty(&outcome) } else { describe(&outcome.backups) };
    let printed = command::print(&text);
    for why in &outcome.errors {
        let _ = writeln!(std::io::stderr(), "smoke: {}", printable(why));
    }
    if outcome.errors.is_empty() {
        printed?;
    }
    Ok(outcome.exit_status)
}

async fn every_target(options: &Options, to: &Destination) -> std::io::Result<Outcome> {
    let budget = Budget::new(options.timeout, command::interruption()?);
    let mut outcome = Outcome::default();
    for (index, target) in options.targets.iter().enumerate() {
        if let Err(why) = one_target(target, options, to, &budget, &mut outcome).await {
            outcome
                .fail(UNREACHED, format!("{}: {}", target.label(index + 1), explain(target, why)));
        }
    }
    if budget.is_interrupted() && !outcome.errors.is_empty() {
        outcome.exit_status = INTERRUPTED;
    }
    Ok(outcome)
}

async fn one_target(
    target: &Target,
    options: &Options,
    to: &Destination,
    budget: &Budget,
    outcome: &mut Outcome,
) -> Result<(), Unreached> {
    let host = match &target.address {
        Address::Ssh(ssh) => Host::over_ssh(ssh, budget).await?,
        _ => Host::of_docker_cli(&options.ssh_files, budget, |_| ()).await?,
    };
    let (mut all, _) =
        budget.step(discover(&host.engine, &options.choice)).await.map_err(Unreached::Docker)?;
    let names: Vec<_> = all.iter().map(|it| it.name.clone()).collect();
    all.retain(|it| it.is_chosen(&options.choice));
    if all.is_empty() {
        let seen = if names.is_empty() { "none".into() } else { names.join(", ") };
        outcome.fail(FAILED, format!("no such JunimoServer is on this host; found: {seen}"));
    }
    let state = StateDir::open(&options.state_dir);
    for found in all {
        match back_up(&host, &found, to, &state, budget).await {
            Ok(backup) => {
                if !backup.ok {
                    let damage = backup.damage.join("; ");
                    outcome
                        .fail(FAILED, format!("the copy of {} is damaged: {damage}", found.name));
                }
                outcome.backups.push(backup);
            }
            Err(error) => {
                let is_hosts = matches!(error, Error::Host(_) | Error::Changed);
                let why = format!("no backup of {} was made: {error}", found.name);
                outcome.fail(if is_hosts { UNREACHED } else { FAILED }, why);
            }
        }
    }
    Ok(())
}

/// In the words of `smoke run`.
fn explain(target: &Target, unreached: Unreached) -> String {
    let via = if matches!(target.address, Address::Ssh(_)) { Via::Ssh } else { Via::Docker };
    let checks = judge::judge(&Facts { via, unreached: Some(unreached), ..Facts::default() });
    let failed = checks.iter().find(|check| check.is(Status::Fail));
    failed.map_or("not reached".into(), |check| {
        let verdict = check.map_words(|text| text.render(str::to_owned)).verdict;
        format!("{}. {} {}", verdict.message, verdict.fix, verdict.evidence.join(" "))
    })
}

fn describe(backups: &[Backup]) -> String {
    let mut lines = Vec::new();
    for backup in backups {
        let file = backup.file.display();
        lines.push(match backup.save.as_ref().zip(backup.date).filter(|_| backup.ok) {
            Some((save, date)) => format!("Backed up and verified {save}, on {date}: {file}"),
            None => format!("This is no good backup, and was kept apart: {file}"),
        });
        lines.extend(backup.removed.iter().map(|file| format!("  deleted {}", file.display())));
        lines.extend(backup.warnings.iter().map(|warning| format!("  warning: {warning}")));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
