//! A fake of JunimoServer's steam-auth sidecar.
//!
//! The sidecar's own logic is followed closely, from its HTTP API down to its login retries. Behind it stands a model
//! of Steam, on which the switches act.

mod account;
mod api;
mod builds;
#[cfg(feature = "cli")]
pub mod cli;
mod config;
mod console;
mod context;
mod download;
mod game_files;
mod logger;
mod serve;
mod sidecar;
mod steam;
pub mod switches;

pub use serve::CITES;

use console::{Console, Unattended};
use runtime::{Files, Process, Program, Service};
use sidecar::Sidecar;
use std::{io, sync::Arc};
use steam::invites::Invites;

/// The sidecar's `serve` command. It needs a [`runtime::PortRole::Api`] port.
pub fn program() -> Program {
    serving(Arc::new(Unattended), false)
}

/// Puts a finished download under `/data/game`. It leaves alone a volume that has one, or that is not ours.
pub fn install_game(files: &Files) -> io::Result<()> {
    game_files::install(files, config::DEFAULT_GAME_DIR, jiff::Timestamp::now())
}

fn serving(console: Arc<dyn Console>, skips_sdk: bool) -> Program {
    // Invite codes live on Steam's side, so they outlast a restart of the sidecar.
    let invites = Arc::<Invites>::default();
    let boot = move |process: &Process| {
        match Sidecar::start(process, console.clone(), skips_sdk) {
            Ok(sidecar) => {
                process.expose(sidecar.clone());
                let (serving, run, console) =
                    (sidecar.serve(invites.clone()), process.clone(), console.clone());
                process.spawn(async move {
                    console.print_error(&run, &format!("error: {}", serving.await));
                    run.exit(1);
                });
            }
            Err(failure) => {
                process.exit(failure.report(|text| console.print_error(process, text)).into())
            }
        }
        Ok(())
    };
    Program {
        service: Service::Steam,
        switches: switches::declared(),
        secret_variables: control::SECRET_VARIABLES,
        routes: api::routes,
        boot: Box::new(boot),
    }
}
