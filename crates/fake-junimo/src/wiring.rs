//! Puts the fakes together: ports, volumes, variables, and the order of their boots.

use crate::{Addresses, Builder, Error, Stack, environment::Environment, ports::url};
use control::{Control, DEFAULT_CONTROL_PORT};
use fake_server::{GAME_DIR, SAVES_DIR, SETTINGS_DIR};
use farm::settings::Settings;
use runtime::{
    Background, Container, ContainerSpec, Deployment, Env, Files, HostId, PortRole, Shared, Volume,
};
use std::{path::Path, sync::Arc};

const MAX_CLIENTS: u16 = 256;
const SESSION_DIR: &str = "/data/steam-session";
const LAST_WORDS: usize = 8;

/// The user's settings, else those of the state folder, else the real defaults with LAN joins allowed.
fn place_settings(options: &Builder, env: &Env, files: &Files) -> Result<(), Error> {
    let Some(path) = env.get("SETTINGS_PATH") else { return Ok(()) };
    let text = match &options.settings {
        Some(file) => runtime::text_file::read(file).and_then(|text| {
            Settings::parse(&text).map(|_| text).map_err(|error| Error::file(file, error))
        })?,
        None if files.exists(path) => return Ok(()),
        None => {
            let mut settings = Settings::default();
            settings.server.allow_ip_connections = true;
            settings.to_file_text()
        }
    };
    files.spare(path);
    files.write(path, text).map_err(|error| Error::file(Path::new(path), error))
}

pub(crate) fn start(options: Builder) -> Result<Stack, Error> {
    let profile = match options.profile.clone() {
        Some(profile) => runtime::BuildProfile::of(profile)?,
        None => runtime::BuildProfile::load(&options.build, options.observations.as_deref())?,
    };
    if options.clients > MAX_CLIENTS {
        return Err(Error::Usage(format!("a stack has at most {MAX_CLIENTS} clients")));
    }
    let start = options.farm.read(options.date.as_deref())?;
    let server_options = fake_server::Options { start, record: options.record.clone() };
    let mut environment = Environment::new(&options.env.0);
    let ports = options.ports;
    let (api, game) = (
        ports.reserve(environment.api_port().unwrap_or(8080))?,
        ports.reserve_for(PortRole::Game, 24642)?,
    );
    let (steam, control) = (ports.reserve(3001)?, ports.reserve(DEFAULT_CONTROL_PORT)?);
    let clients = (0..options.clients)
        .map(|index| ports.reserve(5123 + index))
        .collect::<Result<Vec<_>, _>>()?;
    let addresses = Addresses {
        server: url(&api),
        steam: url(&steam),
        clients: clients.iter().map(url).collect(),
        game: game.address(),
        vnc: None,
        clients_vnc: Vec::new(),
        control: url(&control),
        build: profile.build.clone(),
        pid: std::process::id(),
        vps: None,
    };
    environment.point_at_sidecar(&addresses.steam);

    let kept = |name| {
        options
            .state_dir
            .as_ref()
            .map_or_else(|| Ok(Volume::in_memory()), |folder| Volume::claim(&folder.join(name)))
    };
    let game_files = Volume::in_memory();
    let with_game = || Files::default().mount(GAME_DIR, game_files.clone());
    let sidecar_files = with_game().mount(SESSION_DIR, Volume::in_memory());
    fake_steam::install_game(&sidecar_files)
        .map_err(|error| Error::file(Path::new(GAME_DIR), error))?;
    let (saves, settings) = (kept("saves")?, kept("settings")?);
    // A start that is refused leaves the state folder as it was.
    saves.hold();
    settings.hold();
    let server_files =
        with_game().mount(SAVES_DIR, saves.clone()).mount(SETTINGS_DIR, settings.clone());
    place_settings(&options, &environment.server(), &server_files)?;

    let shared = Shared::with_profile(options.clock, options.seed, profile);
    let kept_id = options.state_dir.as_deref().map(HostId::kept_in).transpose()?;
    shared.host_id.get_or_init(|| kept_id.unwrap_or_else(HostId::random));
    let container = |name: &str, program, env, files, ports| ContainerSpec {
        name: name.into(),
        program,
        env,
        files,
        ports,
    };
    let server_ports = vec![(PortRole::Api, api), (PortRole::Game, game)];
    let mut specs = vec![
        container(
            "steam",
            fake_steam::program(),
            environment.sidecar(),
            sidecar_files,
            vec![(PortRole::Api, steam)],
        ),
        container(
            "server",
            fake_server::program(server_options),
            environment.server(),
            server_files,
            server_ports,
        ),
    ];
    for (port, index) in clients.into_iter().zip(0..) {
        let (name, env) =
            (format!("client-{index}"), environment.client(index, addresses.game.port()));
        specs.push(container(
            &name,
            fake_client::program(),
            env,
            with_game(),
            vec![(PortRole::Api, port)],
        ));
    }
    #[cfg(feature = "vnc")]
    let (specs, addresses) = if options.vnc {
        crate::displays::add(specs, addresses, ports)?
    } else {
        (specs, addresses)
    };
    #[cfg_attr(not(feature = "ssh"), allow(unused_mut))]
    let mut containers: Vec<_> =
        specs.into_iter().map(|spec| Container::new(&shared, spec)).collect();
    #[cfg(feature = "ssh")]
    let (addresses, temp_folder) = if options.vps {
        crate::vps::add(&shared, &mut containers, ports, options.project.as_deref()).map(
            |(vps, temp_folder)| (Addresses { vps: Some(vps), ..addresses }, Some(temp_folder)),
        )?
    } else {
        (addresses, None)
    };

    let faultless = options.switches.is_empty();
    let background = Background::start(Deployment::start(shared, containers, options.switches))?;
    if faultless {
        refuse_if_one_exited(background.deployment())?;
    }
    let control = background.attach(|deployment| Control::serve(deployment, control))?;
    control.announce(&addresses);
    for volume in [saves, settings] {
        volume.release();
        volume
            .flush()
            .map_err(|error| Error::file(volume.folder().unwrap_or(Path::new("")), error))?;
    }
    Ok(Stack {
        addresses,
        control,
        background,
        #[cfg(feature = "ssh")]
        temp_folder,
    })
}

/// A service that refuses its variables would only restart for ever.
fn refuse_if_one_exited(deployment: &Arc<Deployment>) -> Result<(), Error> {
    let Some(exited) =
        deployment.containers.iter().find(|container| container.status().restarts > 0)
    else {
        return Ok(());
    };
    let mut lines = exited.log.of_the_program(0);
    lines.retain(|text| !text.trim().is_empty());
    let last_lines = lines.split_off(lines.len().saturating_sub(LAST_WORDS));
    Err(Error::ExitedAtBoot { service: exited.service(), last_lines })
}
