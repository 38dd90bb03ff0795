//! `fakectl exec`: a stack that lives as long as one command.

use crate::{
    cli::{PortChoice, StackArgs},
    failure::Failure,
    up,
    used::Used,
    variables::{self, SMOKE_STATE_DIR},
    watchdog::Watchdog,
};
use control::{
    logging::Logging,
    shutdown::{Shutdown, status_after},
    stdio,
};
use fake_junimo::Stack;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{ffi::OsString, io::ErrorKind, os::unix::process::ExitStatusExt};
use tokio::process::Command;
use tracing::level_filters::LevelFilter;

// As in a shell.
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

pub async fn run(
    args: StackArgs,
    no_guesses: bool,
    all_builds: bool,
    command: &[OsString],
) -> Result<u8, Failure> {
    let _logging = Logging::to_stderr(LevelFilter::WARN);
    let builds = if all_builds {
        crate::builds::profiles(args.observations.as_deref())?
            .into_iter()
            .map(|profile| profile.build)
            .collect()
    } else {
        vec![args.build.clone()]
    };
    let mut shutdown = up::listen_for_shutdown(&args)?;
    let (mut first_failure, mut stopped_by) = (None, None);
    for build in builds {
        // A run that leaves builds out is no success.
        if let Some(signal) = stopped_by {
            return Ok(first_failure.unwrap_or(status_after(signal as i32)));
        }
        let stack = up::start(StackArgs { build, ..args.clone() }, PortChoice::Auto)?;
        let build = &stack.addresses().build;
        let Ended { mut status, signal } = run_against(&stack, command, &mut shutdown).await?;
        let used = Used::new(&stack.behaviours_used(), stack.ledger());
        stdio::eprint(format!("fakectl: build {build}, exit status {status}; {used}"));
        if no_guesses && status == 0 && used.has_guesses() {
            stdio::eprint("fakectl: failed by --no-guesses");
            status = 1;
        }
        if let Err(error) = stack.stop() {
            status = status.max(Failure::from(error).report());
        }
        first_failure = first_failure.or((status != 0).then_some(status));
        stopped_by = signal;
    }
    Ok(first_failure.unwrap_or(0))
}

struct Ended {
    status: u8,
    /// What told us to stop meanwhile.
    signal: Option<Signal>,
}

async fn run_against(
    stack: &Stack,
    command: &[OsString],
    shutdown: &mut Shutdown,
) -> Result<Ended, Failure> {
    let variables = variables::of(stack);
    let scratch = &variables[SMOKE_STATE_DIR];
    std::fs::create_dir(scratch).map_err(Failure::failed)?;
    let smoke_state = std::env::var_os(SMOKE_STATE_DIR).unwrap_or(scratch.into());
    // A system without a shell goes without.
    let watchdog = Watchdog::start().ok();
    let mut program = Command::new(&command[0]);
    if let Some(watchdog) = &watchdog {
        watchdog.watch(program.as_std_mut()).map_err(Failure::failed)?;
    }
    let mut child = program
        .args(&command[1..])
        .envs(&variables)
        .env(SMOKE_STATE_DIR, smoke_state)
        .spawn()
        .map_err(|error| Failure {
            status: if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN },
            message: format!("cannot run {}: {error}", command[0].display()),
        })?;
    let mut signal = None;
    loop {
        // The stack stays up until the command has dealt with the signal.
        let received = tokio::select! {
            biased;
            received = shutdown.requested() => received,
            status = child.wait() => {
                let status = status.map_err(Failure::failed)?;
                let status = status.signal().map_or(status.code().unwrap_or(1) as u8, status_after);
                return Ok(Ended { status, signal });
            }
        };
        signal = Some(received);
        // A terminal sends Ctrl-C to the command itself, and a second one would cut its clean-up short.
        let from_the_terminal = matches!(received, Signal::SIGINT | Signal::SIGQUIT)
            && nix::unistd::tcgetpgrp(std::io::stdin()) == Ok(nix::unistd::getpgrp());
        if let Some(pid) = child.id().filter(|_| !from_the_terminal) {
            kill(Pid::from_raw(pid as i32), received).ok();
        }
    }
}
