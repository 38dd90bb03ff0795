//! The game server as a program of its own. It knows the other fakes' switches and routes, for `FAKE_PEERS`.

use control::standalone::{self, Standalone};
use fake_server::{
    COMMANDS_FILE, GAME_DIR, INVITE_CODE_FILE, Options, SAVES_DIR, SETTINGS_FILE, program,
};
use runtime::{Env, Error, Files, PortRole, Service, Volume};
use std::{path::Path, process::ExitCode};

fn describe(env: &Env) -> Result<Standalone, Error> {
    let settings_file = env.get("SETTINGS_PATH").unwrap_or(SETTINGS_FILE);
    let settings_folder = settings_file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut files = Files::default();
    if control::image::is_inside(env)? {
        files = files.copied_out(&[INVITE_CODE_FILE, COMMANDS_FILE]);
    }
    for folder in [SAVES_DIR, settings_folder] {
        let is_there = Path::new(folder).is_dir();
        files =
            files.mount(folder, if is_there { Volume::at(folder) } else { Volume::in_memory() });
    }
    if Path::new(GAME_DIR).is_dir() {
        files = files.mount(GAME_DIR, Volume::at(GAME_DIR));
    }
    let mut ports = vec![
        (PortRole::Api, env.parsed("API_PORT").unwrap_or(8080)),
        (PortRole::Game, control::variable(env, "FAKE_GAME_PORT", 24642)?),
    ];
    ports.extend(vnc::port_in(env));
    let farm = fake_server::FirstFarm::from(env.get("FAKE_FARM").unwrap_or("new"));
    let start = farm.read(env.get("FAKE_DATE"))?;
    let program = vnc::with_display(program(Options { start, record: None }));
    Ok(Standalone { program, files, ports })
}

fn main() -> ExitCode {
    standalone::run_with_peers(describe, |service| match service {
        Service::Steam => Some(fake_steam::program()),
        Service::Client => Some(fake_client::program()),
        Service::Server | Service::Host => None,
    })
}
