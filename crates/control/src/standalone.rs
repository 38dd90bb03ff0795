//! Runs one fake as a program of its own, configured by the environment.

use crate::{
    Control, DEFAULT_CONTROL_PORT,
    api::{Peers, Programs},
    image,
    logging::Logging,
    shutdown::{Shutdown, Tie},
    stdio, variable,
};
use runtime::{
    ClockMode, Container, ContainerSpec, Deployment, Env, Error, Files, HostId, Lifecycle, Port,
    PortRole, Program, Service, Setting, Shared, new_runtime,
};
use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv4Addr},
    process::ExitCode,
    sync::Arc,
};
use tracing::level_filters::LevelFilter;

pub struct Standalone {
    pub program: Program,
    /// Mount real folders with [`runtime::Volume::at`].
    pub files: Files,
    pub ports: Vec<(PortRole, u16)>,
}

/// `FAKE_SWITCHES`, such as `steam=off,disk-full=on`. A part without `=` belongs to the value before it.
pub fn switches(env: &Env) -> Result<Vec<Setting>, Error> {
    let mut settings: Vec<Setting> = Vec::new();
    for part in env
        .get("FAKE_SWITCHES")
        .unwrap_or_default()
        .split(',')
        .filter(|part| !part.trim().is_empty())
    {
        match settings.last_mut() {
            Some(last) if !part.contains('=') => last.value += &format!(",{part}"),
            _ => settings.push(part.parse()?),
        }
    }
    Ok(settings)
}

/// The clock, seed and build that `FAKE_CLOCK`, `FAKE_SEED`, `FAKE_BUILD` and `FAKE_OBSERVATIONS` ask for.
pub fn shared(env: &Env) -> Result<Arc<Shared>, Error> {
    let build = env.get("FAKE_BUILD").unwrap_or(observations::DEFAULT_BUILD);
    let observations = env.get("FAKE_OBSERVATIONS").map(std::path::Path::new);
    Ok(Shared::with_profile(
        variable(env, "FAKE_CLOCK", ClockMode::Real)?,
        variable(env, "FAKE_SEED", 0)?,
        runtime::BuildProfile::load(build, observations)?,
    ))
}

/// Serves until a signal, `fakectl down` or the fake's own exit. The container's log goes to stdout.
pub fn run(describe: impl FnOnce(&Env) -> Result<Standalone, Error>) -> ExitCode {
    run_with_peers(describe, |_| None)
}

/// Its control API also stands for the fakes that `FAKE_PEERS` names.
pub fn run_with_peers(
    describe: impl FnOnce(&Env) -> Result<Standalone, Error>,
    programs: Programs,
) -> ExitCode {
    let env = Env::of_this_process();
    // In an image stderr is part of the log, which holds only what the real one prints.
    let is_quiet = image::is_inside(&env) == Ok(true) && env.get("FAKE_CONTROL_PORT") != Some("0");
    let logging = Logging::to_stderr(if is_quiet { LevelFilter::WARN } else { LevelFilter::INFO });
    runtime::descriptors::raise_limit();
    let outcome = describe(&env)
        .and_then(|standalone| new_runtime()?.block_on(serve(env, standalone, programs)));
    drop(logging);
    stdio::exit_status(outcome.unwrap_or_else(|error| {
        stdio::eprint(format!("error: {error}"));
        error.exit_code()
    }))
}

async fn serve(env: Env, mut standalone: Standalone, programs: Programs) -> Result<u8, Error> {
    let tie = variable(&env, "FAKE_EXIT_WITH_PARENT", false)?.then(Tie::to_parent);
    let mut shutdown = Shutdown::listen(tie)?;
    let bind = variable(&env, "FAKE_BIND", IpAddr::V4(Ipv4Addr::LOCALHOST))?;
    let reserve = |(role, port)| Ok((role, Port::reserve_for(role, (bind, port).into())?));
    let ports = standalone.ports.into_iter().map(reserve).collect::<Result<_, Error>>()?;
    let wanted_control_port = variable(&env, "FAKE_CONTROL_PORT", DEFAULT_CONTROL_PORT)?;
    let control_port = Port::reserve((bind, wanted_control_port).into()).map_err(|error| {
        Error::Refused(format!("{error}; FAKE_CONTROL_PORT=0 takes a free control port"))
    })?;
    let (shared, at_start) = (shared(&env)?, switches(&env)?);
    // The server's first volume holds its saves.
    let saves =
        standalone.files.mounts().next().filter(|_| standalone.program.service == Service::Server);
    let own_folder = saves.and_then(|(_, volume)| volume.folder().filter(|_| !volume.is_foreign()));
    // A read-only or full volume must not keep the server from starting.
    if let Some(Ok(id)) = own_folder.map(HostId::kept_in) {
        shared.host_id.get_or_init(|| id);
    }
    let peers = Peers::named_in(&env, &shared, programs)?;
    let console =
        image::is_inside(&env)?.then(|| image::fit(&mut standalone.program)).transpose()?;
    let style =
        if console.is_some() { image::Style::in_a_container() } else { image::Style::Plain };
    let name = standalone.program.service.name().to_owned();
    let container = Container::new(
        &shared,
        ContainerSpec { name, program: standalone.program, env, files: standalone.files, ports },
    );
    container.log.redirect(move |line| {
        if let Some(text) = style.show(line) {
            stdio::print(text);
        }
    });
    let mut lifecycle = container.lifecycle();
    let containers = peers.twins().chain([container.clone()]).collect();
    let deployment = Deployment::start(shared, containers, at_start).await?;
    if let Some(console) = console {
        console.attach(&deployment, &container);
    }
    let control = Control::serve_for(deployment.clone(), control_port, peers)?;
    control.announce(&addresses(&container, &control));
    if wanted_control_port == 0 {
        tracing::info!("control API at http://{}", control.address());
    }
    if bind.is_unspecified() {
        crate::uplink::follow(deployment.clone(), crate::uplink::ROUTE_TABLE.into());
    }
    let died = async {
        loop {
            if let Ok(Lifecycle::Died { code, .. }) = lifecycle.recv().await {
                return code;
            }
        }
    };
    let code = tokio::select! {
        code = died => code,
        _ = shutdown.requested() => 0,
        () = control.asked_down() => 0,
    };
    deployment.stop();
    deployment.shared.clock.settle().await;
    Ok(code as u8)
}

/// Under the names that `fakectl up --json` gives them.
fn addresses(container: &Container, control: &Control) -> BTreeMap<&'static str, String> {
    let url = |address| format!("http://{address}");
    let api = container.address(PortRole::Api).map(|at| (container.service().name(), url(at)));
    let game = container.address(PortRole::Game).map(|at| ("game", at.to_string()));
    api.into_iter().chain(game).chain([("control", url(control.address()))]).collect()
}
