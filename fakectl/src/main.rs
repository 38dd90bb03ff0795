//! Runs a fake JunimoServer deployment and breaks it on purpose.

mod builds;
mod cli;
mod exec;
mod failure;
mod journal;
mod output;
mod remote;
mod replay;
mod scenario;
mod up;
mod used;

use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use failure::Failure;
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            error.print().ok();
            return if error.use_stderr() {
                ExitCode::from(failure::WRONG_USAGE)
            } else {
                ExitCode::SUCCESS
            };
        }
    };
    let outcome = runtime::new_runtime()
        .map_err(Failure::from)
        .and_then(|runtime| runtime.block_on(run(cli)));
    outcome.unwrap_or_else(Failure::report)
}

async fn run(cli: Cli) -> Result<ExitCode, Failure> {
    let output = output::Output { json: cli.json };
    let client = || control::Client::new(&cli.ctl);
    match cli.command {
        Command::Up { stack, detach: true, .. } if !stack.detached => up::detach(output),
        Command::Up { stack, .. } => up::run(stack, output).await,
        Command::Exec { stack, no_guesses, all_builds, command } => {
            return exec::run(stack, no_guesses, all_builds, &command).await;
        }
        Command::Scenario(command) => scenario::run(command, &client()?, output).await,
        Command::Chaos(args) => scenario::chaos(args, &client()?, output).await,
        Command::Builds { ids, observations } => builds::run(&ids, observations.as_deref(), output),
        Command::Replay { file, any_build } => replay::run(&file, any_build, output),
        Command::Manual(manual) => manual.write(Cli::command()).map_err(Failure::failed),
        Command::Remote(command) => remote::run(command, &client()?, output).await,
    }?;
    Ok(ExitCode::SUCCESS)
}
