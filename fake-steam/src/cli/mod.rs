//! The sidecar's command line.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod terminal;

pub use commands::CITES;

use crate::{config, sidecar::Sidecar};
use control::{
    shutdown::{Shutdown, status_after},
    standalone::{self, Standalone},
    stdio,
};
use dotnet::{Exception, Failure};
use runtime::{
    ClockMode, Container, ContainerSpec, Deployment, Env, Error, Files, OWNERSHIP_MARKER, PortRole,
    Process, Program, Volume,
};
use std::{process::ExitCode, sync::Arc, time::Duration};
use terminal::Terminal;
use tokio::sync::mpsc;

/// Runs the subcommand that the arguments name, or `serve` if there is none.
pub fn main(arguments: &[String]) -> ExitCode {
    let command = arguments.first().map_or("serve".to_owned(), |command| command.to_lowercase());
    let skips_sdk = arguments.iter().any(|argument| argument == "--skip-sdk");
    let env = Env::of_this_process();
    let port = match port(&env) {
        Ok(port) => port,
        Err(exception) => return exit_code(Err(exception.into())),
    };
    let files = mount(&env, command == "healthcheck");
    if command == "serve" {
        let program = crate::serving(Arc::new(Terminal), skips_sdk);
        return standalone::run(|_| {
            Ok(Standalone { program, files, ports: vec![(PortRole::Api, port)] })
        });
    }
    let run = run_once(env, files, move |process| {
        let (process, command) = (process.clone(), command.clone());
        async move { Sidecar::start(&process, Arc::new(Terminal), skips_sdk)?.run(&command, port).await }
    });
    match runtime::new_runtime().and_then(|runtime| runtime.block_on(run)) {
        Ok(outcome) => exit_code(outcome),
        Err(error) => {
            stdio::eprint(format!("error: {error}"));
            error.exit_code().into()
        }
    }
}

fn exit_code(outcome: Result<(), Failure>) -> ExitCode {
    outcome.map_or_else(
        |failure| failure.report(|text| stdio::eprint(text)).into(),
        |()| stdio::exit_status(0),
    )
}

fn port(env: &Env) -> Result<u16, Exception> {
    let text = env.get("PORT").unwrap_or("3001");
    match text.trim().parse::<i32>().map(u16::try_from) {
        Ok(Ok(port)) => Ok(port),
        Ok(Err(_)) => Err(Exception::of(
            "System.ArgumentOutOfRangeException",
            "Specified argument was out of the range of valid values. (Parameter 'port')",
        )),
        Err(_) => Err(Exception::of(
            "System.FormatException",
            format!("The input string '{text}' was not in a correct format."),
        )),
    }
}

fn mount(env: &Env, quietly: bool) -> Files {
    let folders = [
        (config::session_dir(env), "its sessions are not read, and every token is made up"),
        (config::game_dir(env), "nothing is downloaded into it, and it gets no download marker"),
    ];
    folders.into_iter().fold(Files::default(), |files, (folder, consequence)| {
        let volume = Volume::at(folder);
        if volume.is_foreign() && !quietly {
            stdio::eprint(format!("fake-steam: {folder} has no {OWNERSHIP_MARKER} file, so changes stay in memory: {consequence}."));
        }
        files.mount(folder, volume)
    })
}

/// Runs `work` in a container without ports, so that it can run beside a sidecar that serves.
async fn run_once<F>(
    env: Env,
    files: Files,
    work: impl Fn(&Process) -> F + Send + Sync + 'static,
) -> Result<Result<(), Failure>, Error>
where
    F: Future<Output = Result<(), Failure>> + Send + 'static,
{
    // A container's first process ignores any signal that it does not handle.
    let mut shutdown = Shutdown::listen(None)?;
    let (finish, mut finished) = mpsc::unbounded_channel();
    let boot = Box::new(move |process: &Process| {
        let (work, finish, container) =
            (work(process), finish.clone(), process.container().clone());
        process.spawn(async move {
            finish.send(work.await).ok();
            container.stop(0);
        });
        Ok(())
    });
    let (shared, switches) = (standalone::shared(&env)?, standalone::switches(&env)?);
    let program = Program { boot, ..crate::program() };
    let container = Container::new(
        &shared,
        ContainerSpec { name: "steam".into(), program, env, files, ports: Vec::new() },
    );
    container.log.redirect(|line| _ = stdio::print(&line.text));
    let _deployment = Deployment::start(shared.clone(), vec![container], switches).await?;
    // Without a control port nobody could move a manual clock, so it runs ahead by itself.
    let skip_pauses = async {
        loop {
            tokio::time::sleep(Duration::from_millis(1)).await;
            shared.clock.advance(Duration::from_secs(5)).await;
        }
    };
    tokio::select! {
        outcome = finished.recv() => Ok(outcome.unwrap_or(Err(Failure::Logged))),
        signal = shutdown.requested() => std::process::exit(status_after(signal as i32).into()),
        never = skip_pauses, if shared.clock.mode() == ClockMode::Manual => never,
    }
}
