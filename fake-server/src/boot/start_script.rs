//! What the image's start script does before the game runs.

use crate::{
    DOWNLOAD_MARKER, GAME_DIR, SMAPI_VERSION,
    builds::{self, BootGuard, Phase},
    environment::farm_config,
    log::ModLog,
    switches::{
        BootStage, GameUpdate,
        at_boot::{obstacles::Obstacles, steam_sdk},
    },
};
use farm::Level;
use runtime::{Process, cite};
use std::time::Duration;
use tokio::sync::watch;

const MARKER_POLL: Duration = Duration::from_secs(5);

/// How far the boot may go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Downloading,
    Launching,
    Loading,
    Ready,
}

fn boxed(process: &Process, lines: &[&str]) {
    const WIDTH: usize = 71;
    process.log(format!("╔{}╗", "═".repeat(WIDTH)));
    for line in lines.iter() {
        process.log(format!("║  {line:<0$}║", WIDTH - 2));
    }
    process.log(format!("╚{}╝", "═".repeat(WIDTH)));
}

/// Unlike the mod, the script takes only a lower-case `true`.
pub fn allows_this_setup(process: &Process) -> bool {
    let env = process.env();
    let api_enabled = env.get("API_ENABLED").is_none_or(|value| value == "true");
    let needed = [("VNC_PASSWORD", true), ("API_KEY", api_enabled)];
    let missing: Vec<_> =
        needed.iter().filter(|(name, needed)| *needed && env.get(name).is_none()).collect();
    for (name, _) in &missing {
        boxed(process, &[&format!("WARNING: {name} is not set!")]);
    }
    let allowed = missing.is_empty() || env.get("ALLOW_INSECURE_SETUP") == Some("true");
    if !allowed {
        let advice = "Set what is missing, or ALLOW_INSECURE_SETUP=true.";
        boxed(process, &["Refusing to start with insecure configuration.", advice]);
    }
    allowed
}

/// Returns when SMAPI is about to run the server's mod.
pub async fn run(process: &Process, stage: &mut watch::Receiver<Stage>) {
    let obstacles = Obstacles::of(process);
    tell_of_foreign_volumes(process);
    process.log("Initializing SMAPI...\nSynchronizing system time...");
    obstacles.pass(BootStage::TimeSync).await;
    let _guard = if has_game_files(process, stage) {
        // A boot that nothing holds is over before anybody could call.
        let is_held = [BootStage::SmapiInstall, BootStage::Game, BootStage::Mods]
            .map(|it| obstacles.lie_at(it));
        let guard = is_held.contains(&true).then(|| begin_waiting(process, Phase::Starting));
        process.log("Game already initialized, skipping.");
        guard.flatten()
    } else {
        wait_for_game_files(process, stage).await
    };
    steam_sdk::link(process);
    if obstacles.lie_at(BootStage::SmapiInstall) {
        process.log(format!("Installing SMAPI {SMAPI_VERSION}..."));
        obstacles.pass(BootStage::SmapiInstall).await;
        process.log("SMAPI installed successfully!");
    } else {
        process.log("SMAPI already initialized, skipping.");
    }
    process.log("Applying SMAPI runtime overrides...\nStarting SMAPI...");
    obstacles.pass(BootStage::Game).await;
    let game = process
        .switch::<GameUpdate>()
        .map_or_else(|| farm_config(process).game_version, |update| update.version);
    let banner = format!("SMAPI {SMAPI_VERSION} with Stardew Valley {game} on Unix");
    let log = ModLog::new(process);
    log.line_from("SMAPI", Level::Info, cite!("server.log-format", "server.log-colours"), banner);
    log.line_from("SMAPI", Level::Debug, cite!("fault.slow-boot"), "Loading mods...");
    obstacles.pass(BootStage::Mods).await;
}

/// Only a game volume of ours can be expected to hold a marker.
fn has_game_files(process: &Process, stage: &mut watch::Receiver<Stage>) -> bool {
    let files = process.files();
    let ours = files.mounts().any(|(path, volume)| path == GAME_DIR && !volume.is_foreign());
    *stage.borrow_and_update() != Stage::Downloading && (!ours || files.exists(DOWNLOAD_MARKER))
}

fn begin_waiting(process: &Process, phase: Phase) -> Option<Box<dyn BootGuard>> {
    builds::active(process).find_map(|hooks| hooks.boot_waits(process, phase))
}

/// Keep the guard until the mod starts.
pub async fn wait_for_game_files(
    process: &Process,
    stage: &mut watch::Receiver<Stage>,
) -> Option<Box<dyn BootGuard>> {
    let guard = begin_waiting(process, Phase::Downloading);
    process.log("Using steam-auth service for game files...");
    boxed(process, &["Game files not found! Please run setup first:", "", "make setup"]);
    process.log("Waiting for game files to appear...");
    while !has_game_files(process, stage) {
        tokio::select! {
            Ok(()) = stage.changed() => {}
            () = process.clock().sleep(MARKER_POLL) => {
                process.log(format!("Still waiting for game files at {GAME_DIR}..."));
            }
        }
    }
    process.log("Game files detected!");
    process.log("Game files ready (via steam-auth service)");
    guard.inspect(|guard| guard.enter(Phase::Starting))
}

/// The real script would not know the difference, but whoever mounted real volumes should.
fn tell_of_foreign_volumes(process: &Process) {
    for (path, _) in process.files().mounts().filter(|(_, volume)| volume.is_foreign()) {
        process.log(format!(
            "Fake Junimo: {path} holds no {} file, so its content is left alone and changes stay in memory.",
            runtime::OWNERSHIP_MARKER
        ));
    }
}
