//! The program behind the GitHub action. Each of its commands runs in a job of its own.

mod event;
mod gate;
mod github;
mod outcome;
mod report;
mod request;
mod rest;
mod run;
mod runner;
mod sticky;

use clap::Parser;
use std::process::ExitCode;

/// Runs smoke's plays for a pull request. It reads its inputs from the variables of a GitHub job.
#[derive(Parser)]
#[command(name = "smoke-pr", version)]
enum Command {
    /// Decide whether the event asks for a run, and may have one
    Gate(gate::GateArgs),
    /// Run the plays of a request that the gate let through
    Run(run::RunArgs),
    /// Put the result into the pull request's comment
    Report(report::ReportArgs),
}

fn main() -> ExitCode {
    let done = match Command::parse() {
        Command::Gate(args) => gate::main(&args),
        Command::Run(args) => run::main(&args),
        Command::Report(args) => report::main(&args),
    };
    done.map_or_else(
        |error| {
            runner::annotate_error(&format!("{error:#}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
