//! Runs a fake JunimoServer deployment and breaks it on purpose.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod builds;
mod cli;
mod clock;
mod exec;
mod failure;
mod journal;
mod output;
mod remote;
mod replay;
mod scenario;
mod stub;
mod up;
mod used;
mod variables;
mod watchdog;

use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use control::stdio;
use failure::Failure;
use std::{io::ErrorKind, process::ExitCode};

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return stdio::exit_after_help(error.print(), error.use_stderr()),
    };
    let outcome = runtime::new_runtime()
        .map_err(Failure::from)
        .and_then(|runtime| runtime.block_on(run(cli)));
    stdio::exit_status(outcome.unwrap_or_else(Failure::report))
}

/// Returns the exit status.
async fn run(cli: Cli) -> Result<u8, Failure> {
    let output = output::Output { json: cli.json };
    // Commands that talk to no stack do not mind a wrong `FAKECTL_URL`.
    let client = control::Client::new(&cli.ctl);
    match cli.command {
        Command::Up { stack, detach: true } if !stack.detached => up::detach(&stack, output),
        Command::Up { stack, .. } => up::run(stack, output).await,
        Command::Exec { stack, no_guesses, all_builds, command } => {
            return exec::run(stack, no_guesses, all_builds, &command).await;
        }
        Command::Scenario(command) => scenario::run(command, &client.clone()?, output).await,
        Command::Chaos(args) => scenario::chaos(args, &client.clone()?, output).await,
        Command::Builds { ids, observations } => builds::run(&ids, observations.as_deref(), output),
        Command::Replay { file, any_build, rewrite } => {
            replay::run(&file, any_build, rewrite.as_deref(), output)
        }
        Command::Manual(manual) => match manual.write(Cli::command()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::failed(error)),
            _ => Ok(()),
        },
        Command::Remote(command) => remote::run(command, &client.clone()?, output).await,
    }?;
    if client.is_ok_and(|client| client.was_left_unsettled()) {
        stdio::eprint(format!("warning: {}", runtime::Error::Unsettled));
    }
    Ok(0)
}
