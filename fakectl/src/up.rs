//! `fakectl up`, in the foreground and detached.

use crate::{
    cli::{PortChoice, StackArgs},
    failure::Failure,
    output::Output,
    variables,
};
use control::{
    logging::Logging,
    shutdown::{Shutdown, Tie, status_after},
};
use fake_junimo::{Addresses, Error, Ports, Stack};
use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, getppid},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::{Command, Stdio},
};
use tracing::level_filters::LevelFilter;

const UNANNOUNCED: &str = "the stack's addresses could not be printed, so it was stopped";

/// The line of `up --json`.
#[derive(Serialize, Deserialize)]
struct Ready {
    #[serde(flatten)]
    addresses: Addresses,
    env: BTreeMap<String, String>,
}

pub fn start(args: StackArgs, default_ports: PortChoice) -> Result<Stack, Error> {
    let ports = match args.ports.unwrap_or(default_ports) {
        PortChoice::Auto => Ports::Free,
        PortChoice::Usual => Ports::Usual,
    };
    let mut builder = Stack::builder()
        .vps()
        .vnc()
        .ports(ports)
        .farm(args.farm.as_str().into())
        .clients(args.clients);
    builder = builder.build(args.build).seed(args.seed).clock(args.clock);
    if let Some(date) = args.date {
        builder = builder.date(date);
    }
    if let Some(file) = args.env_file {
        builder = builder.env_file(file)?;
    }
    for pair in &args.env {
        // The text may be a password, so the error does not repeat it.
        let (name, value) = pair
            .split_once('=')
            .filter(|(name, _)| !name.is_empty())
            .ok_or(Error::Usage("--env takes NAME=VALUE".into()))?;
        builder = builder.env(name, value);
    }
    for setting in args.set {
        builder = builder.apply(setting);
    }
    if let Some(folder) = args.observations {
        builder = builder.observations(folder);
    }
    if let Some(file) = args.settings {
        builder = builder.settings(file);
    }
    if let Some(folder) = args.state_dir {
        builder = builder.state_dir(folder);
    }
    if let Some(name) = args.project {
        builder = builder.project(name);
    }
    if let Some(file) = args.record {
        builder = builder.record(file);
    }
    builder.start()
}

/// Call it before the stack starts, so that no signal finds keys on disk and no handler.
pub fn listen_for_shutdown(args: &StackArgs) -> Result<Shutdown, Error> {
    let tie = || args.parent.map_or_else(Tie::to_parent, |pid| Tie::Other(Pid::from_raw(pid)));
    Shutdown::listen(args.exit_with_parent.then(tie))
}

pub async fn run(args: StackArgs, output: Output) -> Result<(), Failure> {
    let detached = args.detached;
    if detached {
        nix::unistd::setsid().map_err(Failure::failed)?;
    }
    runtime::descriptors::raise_limit();
    let logging = (!detached).then(|| Logging::to_stderr(LevelFilter::INFO));
    let mut shutdown = listen_for_shutdown(&args)?;
    let stack = start(args, PortChoice::Usual)?;
    logging.iter().for_each(Logging::flush);
    let output = Output { json: output.json || detached };
    let ready = Ready { addresses: stack.addresses().clone(), env: variables::of(&stack) };
    if !output.show(&ready, |ready| banner(&ready.addresses, "Ctrl-C stops it")) {
        return Err(Failure::failed(UNANNOUNCED));
    }
    tokio::select! {
        _ = shutdown.requested() => {}
        () = stack.asked_down() => {}
    }
    Ok(stack.abandon()?)
}

/// Runs this same command line again in the background, and relays its first words.
pub fn detach(args: &StackArgs, output: Output) -> Result<(), Failure> {
    let mut command = Command::new(std::env::current_exe().map_err(Failure::failed)?);
    command.args(std::env::args_os().skip(1)).arg("--detached");
    if args.exit_with_parent {
        command.arg(format!("--parent={}", getppid()));
    }
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(Failure::failed)?;
    let first_line =
        child.stdout.take().and_then(|stdout| BufReader::new(stdout).lines().next()?.ok());
    if let Some(ready) = first_line.and_then(|line| serde_json::from_str::<Ready>(&line).ok()) {
        if output.show(&ready, |ready| banner(&ready.addresses, "`fakectl down` stops it")) {
            return Ok(());
        }
        kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).map_err(Failure::failed)?;
        child.wait().map_err(Failure::failed)?;
        return Err(Failure::failed(UNANNOUNCED));
    }
    let ended = child.wait_with_output().map_err(Failure::failed)?;
    if let Some(signal) = ended.status.signal() {
        let message = format!("the stack ended as it started, by {}", ended.status);
        return Err(Failure { status: status_after(signal), message });
    }
    let message =
        String::from_utf8_lossy(&ended.stderr).trim().trim_start_matches("error: ").to_owned();
    Err(Failure { status: ended.status.code().map_or(1, |code| code as u8), message })
}

fn banner(addresses: &Addresses, how_to_stop: &str) -> String {
    let Addresses { server, steam, clients, game, control, build, vps, .. } = addresses;
    let mut text = format!(
        "Fake Junimo is up as build {build}; {how_to_stop}.\n  server   {server}\n  steam    {steam}\n"
    );
    text.extend(clients.iter().map(|client| format!("  client   {client}\n")));
    text.extend(addresses.vnc.iter().map(|vnc| format!("  vnc      {vnc}\n")));
    text += &format!("  game     {game}\n  control  {control}  (open it for the dashboard)\n");
    if let Some(vps) = vps {
        text += &format!(
            "  ssh      {}  (key {})\n  docker   {}\n",
            vps.ssh,
            vps.ssh_key.display(),
            vps.docker
        );
    }
    text += "Try, in another terminal:\n";
    if !control.ends_with(&format!(":{}", control::DEFAULT_CONTROL_PORT)) {
        text += &format!("  export FAKECTL_URL={control}\n");
    }
    text + &format!(
        "  curl {server}/status\n  fakectl player join Alice\n  fakectl freeze on\n  smoke run --target {server}\n  fakectl faults"
    )
}
