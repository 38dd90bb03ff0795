//! `fakectl up`, in the foreground and detached.

use crate::{
    cli::{PortChoice, StackArgs},
    failure::Failure,
    output::Output,
};
use control::{logging::Logging, standalone::stop_signal};
use fake_junimo::{Addresses, Error, Ports, Stack};

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};
use tracing::level_filters::LevelFilter;

pub fn start(args: StackArgs, default_ports: PortChoice) -> Result<Stack, Error> {
    let ports = match args.ports.unwrap_or(default_ports) {
        PortChoice::Auto => Ports::Free,
        PortChoice::Usual => Ports::Usual,
    };
    let mut builder =
        Stack::builder().vps().ports(ports).farm(args.farm.as_str().into()).clients(args.clients);
    builder = builder.build(args.build).seed(args.seed).clock(args.clock);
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
    builder =
        args.observations.into_iter().fold(builder, |builder, folder| builder.observations(folder));
    builder = args.set.into_iter().fold(builder, |builder, setting| builder.setting(setting));
    builder = args.settings.into_iter().fold(builder, |builder, file| builder.settings(file));
    builder = args.state_dir.into_iter().fold(builder, |builder, folder| builder.state_dir(folder));
    args.record.into_iter().fold(builder, |builder, file| builder.record(file)).start()
}

pub async fn run(args: StackArgs, output: Output) -> Result<(), Failure> {
    let detached = args.detached;
    if detached {
        nix::unistd::setsid().map_err(Failure::failed)?;
    }
    runtime::descriptors::raise_limit();
    let logging = (!detached).then(|| Logging::to_stderr(LevelFilter::INFO));
    let asked_to_stop = stop_signal()?;
    let stack = start(args, PortChoice::Usual)?;
    logging.iter().for_each(Logging::flush);
    Output { json: output.json || detached }
        .show(stack.addresses(), |addresses| banner(addresses, "Ctrl-C stops it"));
    tokio::select! {
        () = asked_to_stop => {}
        () = stack.asked_down() => {}
    }
    stack.abandon();
    Ok(())
}

/// Runs this same command line again in the background, and relays its first words.
pub fn detach(output: Output) -> Result<(), Failure> {
    let mut command = Command::new(std::env::current_exe().map_err(Failure::failed)?);
    command.args(std::env::args_os().skip(1)).arg("--detached");
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(Failure::failed)?;
    let first_line =
        child.stdout.take().and_then(|stdout| BufReader::new(stdout).lines().next()?.ok());
    if let Some(addresses) = first_line.and_then(|line| serde_json::from_str(&line).ok()) {
        output.show(&addresses, |addresses| banner(addresses, "`fakectl down` stops it"));
        return Ok(());
    }
    let ended = child.wait_with_output().map_err(Failure::failed)?;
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
    if !control.ends_with(&format!(":{}", control::standalone::DEFAULT_CONTROL_PORT)) {
        text += &format!("  export FAKECTL_URL={control}\n");
    }
    text + &format!(
        "  curl {server}/status\n  fakectl player join Alice\n  fakectl freeze on\n  smoke run --target {server}\n  fakectl faults"
    )
}
