//! What the automated host does about its pet, its house, cutscenes and the night's events.

use observations::{Cites, cite};

use crate::outcome::{Level, Refusal};
use crate::state::Farm;
use crate::world::{FARM, HOST_PARKING_TILE, Place};

const HOUSE_UPGRADE_COMMANDS: [&str; 3] = ["houseupgrade", "upgradehouse", "thishouseupgrade"];
const PRESETS: Cites = cite!("house.host-gets-a-pet");
const GUARD: Cites = cite!("house.host-stays-level-zero");

pub(crate) fn preset(farm: &mut Farm) {
    let (Some(world), settings) = (&mut farm.world, &farm.settings.current().game) else { return };
    let was_upgraded = std::mem::take(&mut world.host.house_upgrade_level) > 0;
    if !world.has_pet {
        world.has_pet = (0..=9).contains(&settings.pet_breed);
        let text = if world.has_pet {
            format!("[Automation] Creating pet '{}'", settings.pet_name)
        } else {
            "[Automation] Not creating a pet".to_owned()
        };
        farm.log(Level::Info, PRESETS, text);
    }
    if was_upgraded {
        let text =
            "Reset host farmhouse to level 0 (internal-only); cleared a stale upgrade from #346.";
        farm.log(Level::Info, GUARD, text);
    }
}

pub(crate) fn park(farm: &mut Farm) {
    if let Some(world) = &mut farm.world {
        world.host.place = Place::new(FARM, HOST_PARKING_TILE);
    }
}

/// Runs one of the game's debug commands as the host, and gives its house's level afterwards.
pub(crate) fn debug_as_host(farm: &mut Farm, line: &str) -> Result<u32, Refusal> {
    let level = farm.loaded()?.host.house_upgrade_level;
    let name = line.split_whitespace().next().unwrap_or_default();
    if !HOUSE_UPGRADE_COMMANDS.iter().any(|known| known.eq_ignore_ascii_case(name)) {
        let known = HOUSE_UPGRADE_COMMANDS.join(", ");
        let reason = format!("Of the game's debug commands, only these are modelled: {known}");
        return Err(Refusal::NotModelled(reason));
    }
    let text = "Blocked a debug house-upgrade command targeting the host's main farmhouse — it \
                is intentionally fixed at level 0 (internal-only). Upgrade a farmhand's cabin \
                instead.";
    farm.log(Level::Warn, GUARD, text);
    Ok(level)
}

pub(crate) fn play_night_event(farm: &mut Farm) {
    let is_queued = farm.host.take_qi_plane();
    if let Some(world) = farm.world.as_mut().filter(|_| is_queued) {
        world.host.mail_received.insert("sawQiPlane".to_owned());
        farm.cite(cite!("night.qi-plane", "night.qi-plane-mail"));
    }
}

/// The host is spared the early events, whose dialogues nobody would click away.
pub(crate) fn skip_host_cutscenes(farm: &mut Farm) {
    farm.cite(cite!("farm.host-skips-cutscenes"));
    let Some(world) = &mut farm.world else { return };
    let host = &mut world.host;
    host.events_seen.extend(["739330", "980559", "611439"].map(String::from));
    host.mail_received.insert("ccDoorUnlock".to_owned());
    if host.events_seen.insert("65".to_owned()) {
        host.cave_choice = if farm.settings.current().game.mushroom_cave { 2 } else { 1 };
    }
}

pub(crate) const RENDERING: Cites = cite!("console.rendering");

pub(crate) fn set_fps(farm: &mut Farm, fps: u32) {
    let previous = farm.host.set_fps(fps);
    let text = match fps {
        0 => format!("Server rendering disabled (fps {previous} → 0)"),
        _ => format!("Server rendering enabled at {fps} fps (was {previous})"),
    };
    farm.log(Level::Info, RENDERING, text);
}
