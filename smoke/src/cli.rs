//! The command line, and the exit status.

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::events::complain;
use crate::judge::Outcome;
use crate::options::{Options, RunArgs};
use crate::report;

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
    /// Check that a save or a backup on this machine is whole
    Verify(crate::verify::VerifyArgs),
    /// Copy the saves, the mod's data and the settings into a new, verified zip on this machine
    Backup(crate::backup::BackupArgs),
    /// Show where a deployment differs from the fake of its build
    Diff(crate::diff::DiffArgs),
    /// Add a run to the ledger as evidence, and make its build's fake follow it
    Accept(crate::accept::AcceptArgs),
    #[command(flatten)]
    Manual(manuals::Manual),
}

/// What ends a command before it has a verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Failed(String),
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { USAGE } else { 0 });
        }
    };
    let done = match cli.command {
        Command::Run(args) => run(args),
        Command::Verify(args) => crate::verify::main(args),
        Command::Backup(args) => crate::backup::main(args),
        Command::Diff(args) => crate::diff::main(args),
        Command::Accept(args) => crate::accept::main(args),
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
    let run = block_on(crate::run::run(&options))??;
    let (mut summary, written) = report::write(&run, &options.out);
    if let Err(error) = &written {
        complain(format_args!("no report was written to {}: {error}", options.out.display()));
    }
    summary.reveal(&run);
    let text = if as_json { report::pretty(&summary) } else { report::terminal::render(&summary) };
    // A reader that has left, as `head` does, changes no verdict.
    let _ = anstream::stdout().write_all(text.as_bytes());
    // Whoever names a folder relies on the files.
    let lacks_files = is_out_given && written.is_err() && summary.result == Outcome::Passed;
    Ok(if lacks_files { Outcome::Failed } else { summary.result }.exit_status())
}

pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::Failed(error.to_string()))?;
    let done = runtime.block_on(work);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    Ok(done)
}
