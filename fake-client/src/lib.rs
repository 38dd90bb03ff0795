//! A fake of JunimoServer's test client: a game that a test steers over HTTP.

mod api;
mod client;
mod errors;
mod galaxy;
mod game;
mod game_thread;
mod link;
mod log;
mod picture;
pub mod wire;

pub use game::shown_text;

use client::Client;
use control::switches::{Freeze, Steam};
use dotnet::HttpListener;
use log::log;
use runtime::{Env, Error, Process, Program, Service, switch::Declaration};
use std::time::Duration;

pub const DEFAULT_API_PORT: u16 = 5123;

/// A real client answers at once, whatever its server does. This one lets the server catch up first, but gives a
/// silent one only this long, in real time.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn program() -> Program {
    Program {
        service: Service::Client,
        switches: vec![Declaration::of::<Freeze>(), Declaration::of::<Steam>()],
        secret_variables: control::SECRET_VARIABLES,
        routes: api::docs,
        boot: Box::new(boot),
    }
}

/// As the mod reads it: what is not a port gives the default.
pub fn api_port(env: &Env) -> u16 {
    env.parsed("JUNIMO_TEST_PORT").filter(|&port| port > 0).unwrap_or(DEFAULT_API_PORT)
}

fn boot(process: &Process) -> Result<(), Error> {
    process.container().log.start_supervisor();
    let client = Client::new(process);
    let (frozen, galaxy) = (client.clone(), client.galaxy.clone());
    process.on_switch(move |fault: Option<&Freeze>| frozen.thread.set_stalled(fault.is_some()));
    process.on_switch(move |fault: Option<&Steam>| galaxy.set_steam_reachable(fault.is_none()));
    process.expose(client.clone());
    process.serve_http(&HttpListener, client)?;
    let address = process.container().address(runtime::PortRole::Api);
    let port = address.map_or(DEFAULT_API_PORT, |address| address.port());
    log(process, "INFO", &format!("Test API available at http://localhost:{port}/"));
    Ok(())
}
