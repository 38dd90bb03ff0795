//! From the start of the container to a loaded farm.

mod stages;
mod start_script;

use crate::{
    COMMANDS_FILE, INVITE_CODE_FILE, builds, discovery,
    environment::farm_config,
    game::{Game, record::RecordFile, storage::Storage},
    link,
    origin::Origin,
    server::Server,
    steam,
    switches::{self, ModVersion, SteamSdk, at_boot::steam_sdk, save_file},
};
use control::{actions, reset::FarmSource};
use farm::{Command, Farm, Level};
use runtime::{Cites, Error, PortRole, Process, cite};
use start_script::Stage;
use std::{
    sync::Arc,
    task::{Context, Poll, Waker},
    time::Duration,
};
use tokio::sync::watch;

const CITES: Cites = cite!(
    "server.boot-lines",
    "server.log-format",
    "server.log-colours",
    "server.event-lines",
    "server.supervisor"
);
const BANNER_DELAY: Duration = Duration::from_secs(5);
/// The mod's services that have a counterpart here.
const SERVICES: [&str; 10] = [
    "AlwaysOnServer",
    "ApiService",
    "CabinManagerService",
    "ChatCommandsService",
    "GalaxyAuthService",
    "GameManagerService",
    "LobbyService",
    "PasswordProtectionService",
    "RoleService",
    "SteamGameServerService",
];

pub fn boot(
    process: &Process,
    origin: &Arc<Origin>,
    record: Option<&RecordFile>,
) -> Result<(), Error> {
    process.container().keep::<Arc<dyn FarmSource>>(origin.clone());
    process.container().log.start_supervisor();
    if !start_script::allows_this_setup(process) {
        process.journal("BOOT", "insecure configuration", 0, [cite!("server.insecure-setup")]);
        process.exit(1);
        return Ok(());
    }
    process.files().drop_disguises();
    let mut config = farm_config(process);
    for hooks in builds::active(process) {
        hooks.configure(&mut config);
    }
    if let Some(ModVersion { version }) = process.switch() {
        config.server_version = version;
    }
    let mut storage = Storage::new(process, &config, save_file::fault);
    let (start, wins_over_a_save) = origin.for_this_boot();
    if wins_over_a_save {
        storage.forget_active_save()?;
    }
    let found = storage.boot_command()?;
    config.earlier_boots = storage.count_boot();
    let record = record.map(|file| file.start(&config, process.shared())).transpose()?;
    let game = {
        let process = process.clone();
        move || Game::new(&process, Farm::new(config), start, storage, record)
    };

    let (booting, mut stage) = (process.clone(), stages::watch(process));
    let mut rest = Box::pin(async move {
        start_script::run(&booting, &mut stage).await;
        launch(&booting, game(), found, stage)
    });
    // Unless it has to wait for something, a boot is over when this returns.
    if let Poll::Ready(result) = rest.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        return result;
    }
    spawn_vital(process, rest);
    Ok(())
}

/// The process exits if the work fails.
fn spawn_vital(process: &Process, work: impl Future<Output = Result<(), Error>> + Send + 'static) {
    let failing = process.clone();
    process.spawn(async move {
        if let Err(error) = work.await {
            failing.log(error.to_string());
            failing.exit(1);
        }
    });
}

fn launch(
    process: &Process,
    game: Game,
    found: Command,
    stage: watch::Receiver<Stage>,
) -> Result<(), Error> {
    let server = Server::new(process, game);
    let log = &server.log;
    let no_audio = "Game.Initialize() caught exception initializing XACT.";
    log.line_from("game", Level::Error, cite!("server.audio-error"), no_audio);
    let version = server.game().farm.config().server_version.clone();
    let mods = format!("Loaded 1 mods:\n   JunimoServer {version} by JunimoHost");
    log.line_from("SMAPI", Level::Info, CITES, mods);
    log.phase("mod_load_started");
    // Neither file is needed to play, and the real mod goes on without them too.
    process.files().remove(INVITE_CODE_FILE).ok();
    if builds::active(process).all(|hooks| hooks.writes(COMMANDS_FILE)) {
        process.files().write(COMMANDS_FILE, farm::console::catalogue()).ok();
    }
    log.line(Level::Trace, CITES, "Disabled LoopingCueManager.Update (server audio is off)");
    log.line(Level::Info, CITES, "Loading services...");
    server.game().storage.back_up();
    server.game().apply_at_boot(found);
    let services = format!("Loaded {} services:\n   {}", SERVICES.len(), SERVICES.join("\n   "));
    log.line(Level::Info, CITES, services + "\nServices loaded and ready!");
    log.phase("services_started");

    server.game().set_launching(*stage.borrow() == Stage::Launching);
    let api = stages::open_api(&server)?;
    if process.container().address(PortRole::Game).is_some() {
        let linked = server.clone();
        process.listen(PortRole::Game, move |stream, _| link::serve(linked.clone(), stream))?;
        let sought = server.clone();
        process.answer_datagrams(PortRole::Game, move |asked| discovery::answer(&sought, asked))?;
    }
    process.spawn(server.clone().keep_time());
    process.spawn(server.clone().block_at_night());
    process.spawn(server.clone().trace_lobby());
    process.spawn(print_late_banner(server.clone()));
    start_steam(&server);
    if *stage.borrow() == Stage::Ready {
        let mut game = server.game();
        let load = Command::Load(game.start.clone());
        game.apply_at_boot(load);
    }
    switches::attach(&server);
    let staged = server.clone();
    spawn_vital(process, async move { stages::follow(&staged, stage, api).await });
    process.provide::<Arc<dyn actions::Game>>(server.clone());
    process.expose(server);
    Ok(())
}

fn start_steam(server: &Arc<Server>) {
    steam::announce(server);
    if server.process.switch::<SteamSdk>().is_none() {
        return steam::attach(server);
    }
    let server = server.clone();
    server.process.clone().spawn(async move {
        steam_sdk::fail_to_initialise(&server);
        steam::go_without_steam(&server).await;
    });
}

/// The banner comes with the invite code, or else a while after the farm has loaded.
async fn print_late_banner(server: Arc<Server>) {
    while !server.game().farm.network().is_banner_printed() {
        let loaded = server.signals.world_loaded.notified();
        if server.game().farm.world().is_none() {
            loaded.await;
        }
        server.clock().sleep(BANNER_DELAY).await;
        server.ticking().await;
        server.game().print_banner();
    }
}
