//! Loading a save, hosting it, and leaving it.

use std::sync::Arc;

use observations::cite;
use serde_json::json;

use super::homes::Occasion;
use super::{
    cabin_strategy, cabins, homes, host, import_finalize, leaving, lobby_cabins, night, ownership,
};
use crate::calendar::DAY_START;
use crate::outcome::{Answer, Event, Level, Refusal};
use crate::parts::Festivals;
use crate::settings::CabinStrategy;
use crate::state::Farm;
use crate::world::World;

pub(crate) fn reload_by_request(farm: &mut Farm) -> Result<Answer, Refusal> {
    require_empty(farm, "reload")?;
    farm.saves.active_folder().ok_or(Refusal::NoSave)?;
    farm.log(Level::Info, cite!("farm.reload"), "[API] World reload requested");
    reload(farm)
}

/// Drops everybody and the unsaved day, reads the settings again, and loads the active save.
pub(crate) fn reload(farm: &mut Farm) -> Result<Answer, Refusal> {
    let name = farm.saves.active_folder().ok_or(Refusal::NoSave)?;
    // The mod remembers the last strategy apart from any save, and migrates from that one.
    let strategy = farm.world.as_ref().map(|world| world.cabin_strategy);
    let save = farm.saves.get(&name).cloned();
    return_to_title(farm);
    farm.log(Level::Info, cite!("farm.reload"), "Reloading current world from API request");
    farm.settings.read(&farm.config, &mut farm.outbox);
    load(farm, &name, save, strategy);
    Ok(Answer::Done)
}

pub(crate) fn require_empty(farm: &mut Farm, action: &'static str) -> Result<(), Refusal> {
    farm.cite(cite!("farm.replace-needs-empty-server"));
    match farm.roster.players().len() {
        0 => Ok(()),
        count => Err(Refusal::ClientsConnected { action, count }),
    }
}

pub(crate) fn return_to_title(farm: &mut Farm) {
    if farm.world.is_some() {
        farm.log(Level::Info, cite!("farm.reload"), "Returning to title for new game creation.");
    }
    unload(farm);
}

pub(crate) fn unload(farm: &mut Farm) {
    if farm.world.is_none() {
        return;
    }
    leaving::drop_everybody(farm, "The host has closed the game");
    farm.festivals = Festivals::default();
    farm.world = None;
    farm.host.stop_hosting();
    farm.clock.resume();
    night::forget(farm);
}

/// Without a file that can be read, the game stays unloaded and says nothing.
pub(crate) fn load(
    farm: &mut Farm,
    name: &str,
    save: Option<Arc<World>>,
    strategy: Option<CabinStrategy>,
) {
    let text = format!("Loading Save: {name}");
    farm.log(Level::Info, cite!("farm.boot-loads-active-save", "farm.saves-at-night"), text);
    let Some(mut world) = save.map(Arc::unwrap_or_clone) else {
        return farm.cite(cite!("saves.fallback", "saves.fallback-order"));
    };
    if farm.saves.damage().contains_key(name) {
        let text = format!("Save file {name} was corrupted; auto-recovered it from the backup.");
        let cites = cite!("saves.fallback", "saves.fallback-order");
        farm.cite(cites);
        farm.outbox.emit(Event::GameLog { level: Level::Warn, text, cites });
    }
    world.cabin_strategy = strategy.unwrap_or(world.cabin_strategy);
    world.time_of_day = DAY_START;
    world.older_cabins = None;
    world.max_players = farm.settings.current().server.max_players;
    world.host.wake_up_at_home();
    farm.saves.note_loaded(world.cabin_strategy);
    farm.world = Some(world);
    import_finalize::finalize(farm);
    homes::heal(farm, Occasion::SaveLoaded);
    cabin_strategy::migrate(farm, farm.settings.current().server.cabin_strategy);
    cabin_strategy::sweep_into_stack(farm);
    ownership::sweep_abandoned_claims(farm);
    host::skip_host_cutscenes(farm);
    start_hosting(farm);
}

pub(crate) fn start_hosting(farm: &mut Farm) {
    let cites = cite!("farm.hosting-lines");
    cabins::ensure_free(farm, 1);
    farm.clock.restart_step();
    let is_first_load = !farm.host.has_hosted();
    farm.host.start_hosting();
    farm.clock.pause();
    farm.log(Level::Info, cites, "Host automation: Enabled");
    farm.network.set_accepts_ip(farm.settings.current().server.allow_ip_connections);
    if farm.network.accepts_ip() {
        farm.log(Level::Info, cites, "IP connections enabled (AllowIpConnections=true)");
        let warning = "Warning: IP clients carry no platform identity - farmhands they create \
                       stay in the shared LAN pool and can't be ownership-locked.";
        farm.log(Level::Warn, cites, warning);
    } else {
        let text = "IP connections disabled (default). Players must use invite codes to join.";
        farm.log(Level::Debug, cites, text);
    }
    host::preset(farm);
    lobby_cabins::prepare(farm);
    reach_phase(farm, "save_loaded");
    farm.outbox.emit(Event::WorldLoaded);
    night::start_day(farm);
    if is_first_load {
        reach_phase(farm, "world_ready");
    }
    log_health_check(farm);
}

/// Loading takes the fake no time.
fn reach_phase(farm: &mut Farm, phase: &str) {
    farm.diagnostic(
        "mod_phase",
        json!({ "phase": phase, "phaseMs": 0, "bootMs": farm.clock.now_ms() }),
    );
}

pub(crate) fn log_health_check(farm: &mut Farm) {
    farm.log(Level::Info, cite!("farm.healthcheck-line"), "Healthcheck ✓");
}
