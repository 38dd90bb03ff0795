//! The command line, and the exit status.

mod explain;
mod monitor;
mod notify;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use smoke_core::command::{Error, block_on, print};
use smoke_core::events::complain;
use smoke_core::judge::Outcome;
use smoke_core::options::{Options, RunArgs};
use smoke_core::report;

const USAGE: u8 = 64;

/// Says whether friends can play on a JunimoServer, and what to do if not.
#[derive(Parser)]
#[command(name = "smoke", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check a deployment. By default this only reads.
    Run(RunArgs),
    /// Say what a check means and what to do about it, or list the checks
    Explain(explain::ExplainArgs),
    /// Check a deployment at an interval, and tell of each change
    Monitor(monitor::MonitorArgs),
    /// Hold back the monitor's alerts for a while, as for maintenance
    Mute(monitor::mute::MuteArgs),
    /// Check that a save or a backup on this machine is whole
    Verify(crate::verify::VerifyArgs),
    /// Copy the saves, the mod's data and the settings into a new, verified zip on this machine
    Backup(smoke_core::backup::BackupArgs),
    /// Send a test message to SMOKE_NOTIFY_URL, and a ping to SMOKE_PING_URL
    TestAlert(notify::test_alert::TestAlertArgs),
    /// Show where a deployment differs from the fake of its build
    Diff(conformance::diff::DiffArgs),
    /// Add a run to the ledger as evidence, and make its build's fake follow it
    Accept(conformance::accept::AcceptArgs),
    #[command(flatten)]
    Manual(manuals::Manual),
}

fn main() -> ExitCode {
    if let Some(status) = smoke_core::reach::askpass::serve_ssh() {
        return status;
    }
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { USAGE } else { 0 });
        }
    };
    let done = match cli.command {
        Command::Run(args) => run(args),
        Command::Explain(args) => explain::main(args),
        Command::Monitor(args) => monitor::main(args),
        Command::Mute(args) => monitor::mute::main(args),
        Command::Verify(args) => crate::verify::main(args),
        Command::Backup(args) => smoke_core::backup::main(args),
        Command::TestAlert(args) => notify::test_alert::main(args),
        Command::Diff(args) => conformance::diff::main(args),
        Command::Accept(args) => conformance::accept::main(args),
        Command::Manual(manual) => {
            manual.write(Cli::command()).map(|()| 0).map_err(|why| Error::Failed(why.to_string()))
        }
    };
    ExitCode::from(done.unwrap_or_else(|error| {
        complain(&error);
        if matches!(error, Error::Usage(_)) { USAGE } else { Outcome::Failed.exit_status() }
    }))
}

fn run(args: RunArgs) -> Result<u8, Error> {
    let (as_json, is_out_given) = (args.json, args.out.is_some());
    let options = Options::new(args).map_err(Error::Usage)?;
    let run = block_on(smoke_core::run::run(&options))??;
    let (mut summary, written) = report::write(&run, &options.out);
    if let Err(error) = &written {
        complain(format_args!("no report was written to {}: {error}", options.out.display()));
    }
    summary.reveal(&run);
    let text = if as_json { report::pretty(&summary) } else { report::terminal::render(&summary) };
    let is_printed = print(&text).map_err(complain).is_ok();
    // Whoever names a folder relies on the files.
    let is_lost = !is_printed || (is_out_given && written.is_err());
    Ok(if is_lost && summary.result == Outcome::Passed { Outcome::Failed } else { summary.result }
        .exit_status())
}
