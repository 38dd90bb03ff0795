//! Writing saves, and the names and ids that they have taken.

use std::collections::BTreeMap;
use std::sync::Arc;

use observations::cite;

use crate::format::to_json;
use crate::outcome::{Event, Level};
use crate::state::Farm;
use crate::world::World;

pub(crate) fn find_saves(
    farm: &mut Farm,
    saves: Vec<Arc<World>>,
    damage: BTreeMap<String, String>,
) {
    if !saves.is_empty() {
        avoid_ids_of(farm, &saves);
    }
    farm.saves.scan(saves, damage);
}

/// An earlier run with the same seed may have made these saves, and would draw their ids again.
fn avoid_ids_of(farm: &mut Farm, saves: &[Arc<World>]) {
    if !farm.repeats_ids {
        farm.rng.mix(to_json(&saves).as_bytes());
    }
}

/// `FARM_ID`, with the first id from `game_id` on that no folder has.
pub(crate) fn free_save_name(farm: &mut Farm, farm_name: &str, game_id: u64) -> String {
    let name = World::save_name_for(farm_name, game_id);
    if farm.repeats_ids || !farm.saves.has_folder(&name) {
        return name;
    }
    farm.cite(cite!("farm.new-game-spares-saves"));
    let mut names = (1..).map(|step| World::save_name_for(farm_name, game_id.wrapping_add(step)));
    names.find(|name| !farm.saves.has_folder(name)).expect("the folders are finite")
}

/// Stores a save from elsewhere, as the one to load.
pub(crate) fn adopt_save(farm: &mut Farm, save: &World) -> World {
    let mut world = save.clone();
    if farm.saves.has_folder(&world.save_name) {
        world.save_name = free_save_name(farm, &save.farm_name, save.game_id());
        world.odd_game_id = None;
    }
    avoid_ids_of(farm, &[Arc::new(world.clone())]);
    store_save(farm, world.clone());
    set_active_save(farm, Some(world.save_name.clone()));
    world
}

pub(crate) fn set_active_save(farm: &mut Farm, name: Option<String>) {
    if let Some(name) = &name {
        let text = format!("Save set to load: {name}");
        farm.log(Level::Info, cite!("farm.boot-loads-active-save"), text);
    }
    farm.saves.activate(name.clone());
    if !farm.faults.is_true_farm_set_aside() {
        farm.outbox.emit(Event::ActiveSave { name });
    }
}

pub(crate) fn save_now(farm: &mut Farm) {
    if let Some(world) = farm.world.clone() {
        write_save(farm, world, true);
    }
}

/// Puts a save on disk that the mod has copied or changed.
pub(crate) fn store_save(farm: &mut Farm, world: World) {
    write_save(farm, world, false);
}

fn write_save(farm: &mut Farm, world: World, by_game: bool) {
    let (name, world) = (world.save_name.clone(), Arc::new(world));
    farm.saves.set(name.clone(), Some(world.clone()));
    if farm.faults.is_true_farm_set_aside() {
        return;
    }
    farm.saves.repair(&name);
    farm.outbox.save(name, world, by_game);
}

pub(crate) fn save_failed(farm: &mut Farm, name: String, cause: &str, kept: Option<Arc<World>>) {
    let text = format!("An error occurred while saving '{name}': {cause}");
    farm.log(Level::Error, cite!("farm.failed-save-keeps-last"), text);
    abandon_unwritten_swap(farm, &name, kept.as_deref());
    farm.saves.set(name, kept);
}

/// A swap that never reached the disk must not be loaded, for its owner would be the host.
fn abandon_unwritten_swap(farm: &mut Farm, name: &str, kept: Option<&World>) {
    let is_swapped = |save: &World| save.host_swap.is_host_blank();
    let was_swap = farm.saves.get(name).is_some_and(|save| is_swapped(save));
    if was_swap && !kept.is_some_and(is_swapped) && farm.saves.active() == Some(name) {
        set_active_save(farm, farm.world.as_ref().map(|world| world.save_name.clone()));
    }
}
