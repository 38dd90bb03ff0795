//! `fakectl exec`: a stack that lives as long as one command.

use crate::{
    cli::{PortChoice, StackArgs},
    failure::Failure,
    up,
    used::Used,
};
use control::logging::Logging;
use fake_junimo::Stack;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{ffi::OsString, io::ErrorKind, os::unix::process::ExitStatusExt, process::ExitCode};
use tokio::{
    process::Command,
    signal::unix::{SignalKind, signal},
};
use tracing::level_filters::LevelFilter;

const SMOKE_STATE_DIR: &str = "SMOKE_STATE_DIR";
// As in a shell.
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;
const KILLED_BY_SIGNAL: i32 = 128;

pub async fn run(
    args: StackArgs,
    no_guesses: bool,
    all_builds: bool,
    command: &[OsString],
) -> Result<ExitCode, Failure> {
    let _logging = Logging::to_stderr(LevelFilter::WARN);
    let builds = match all_builds {
        true => crate::builds::profiles(args.observations.as_deref())?
            .into_iter()
            .map(|profile| profile.build)
            .collect(),
        false => vec![args.build.clone()],
    };
    let mut first_failure = None;
    for build in builds {
        let stack =
            up::start(StackArgs { build: build.clone(), ..args.clone() }, PortChoice::Auto)?;
        let Ended { mut status, signalled } = run_against(&stack, command).await?;
        let used = Used::new(&stack.behaviours_used(), stack.ledger());
        eprintln!("fakectl: build {build}, exit status {status}; {used}");
        if no_guesses && status == 0 && used.has_guesses() {
            eprintln!("fakectl: failed by --no-guesses");
            status = 1;
        }
        first_failure = first_failure.or((status != 0).then_some(status));
        if signalled {
            break;
        }
    }
    Ok(first_failure.unwrap_or(0).into())
}

struct Ended {
    status: u8,
    /// Whether we were told to stop meanwhile.
    signalled: bool,
}

async fn run_against(stack: &Stack, command: &[OsString]) -> Result<Ended, Failure> {
    let listen = |kind| signal(kind).map_err(Failure::failed);
    let (mut interrupt, mut terminate) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let mut hangup = listen(SignalKind::hangup())?;
    // The user's own state folder would gain a host for each stack.
    let scratch = tempfile::tempdir().map_err(Failure::failed)?;
    let smoke_state = std::env::var_os(SMOKE_STATE_DIR).unwrap_or(scratch.path().into());
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .envs(variables(stack))
        .env(SMOKE_STATE_DIR, smoke_state)
        .spawn()
        .map_err(|error| Failure {
            status: if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN },
            message: format!("cannot run {}: {error}", command[0].display()),
        })?;
    let mut signalled = false;
    loop {
        // The stack stays up until the command has dealt with the signal.
        let received = tokio::select! {
            status = child.wait() => {
                let status = status.map_err(Failure::failed)?;
                let status = status.code().unwrap_or(KILLED_BY_SIGNAL + status.signal().unwrap_or(0)) as u8;
                return Ok(Ended { status, signalled });
            }
            _ = interrupt.recv() => Signal::SIGINT,
            _ = terminate.recv() => Signal::SIGTERM,
            _ = hangup.recv() => Signal::SIGHUP,
        };
        signalled = true;
        // A terminal sends Ctrl-C to the command itself, and a second one would cut its clean-up short.
        let from_the_terminal =
            nix::unistd::tcgetpgrp(std::io::stdin()) == Ok(nix::unistd::getpgrp());
        if let Some(pid) = child.id().filter(|_| received != Signal::SIGINT || !from_the_terminal) {
            kill(Pid::from_raw(pid as i32), received).ok();
        }
    }
}

fn variables(stack: &Stack) -> Vec<(&'static str, String)> {
    let addresses = stack.addresses();
    let mut variables = vec![
        ("JUNIMO_API_URL", addresses.server.clone()),
        ("STEAM_AUTH_URL", addresses.steam.clone()),
        ("JUNIMO_CLIENT_URL", addresses.clients.first().cloned().unwrap_or_default()),
        ("JUNIMO_GAME_ADDRESS", addresses.game.to_string()),
        ("JUNIMO_BUILD", addresses.build.clone()),
        ("FAKECTL_URL", addresses.control.clone()),
    ];
    if let Some(vps) = &addresses.vps {
        variables.extend([
            ("JUNIMO_SSH_URL", vps.ssh.clone()),
            ("JUNIMO_SSH_KEY", vps.ssh_key.display().to_string()),
            ("JUNIMO_KNOWN_HOSTS", vps.known_hosts.display().to_string()),
            ("JUNIMO_DOCKER_HOST", vps.docker.clone()),
        ]);
    }
    variables
}
