//! Cabins and the farmhand slots in them: building, replenishing and removing.

use observations::cite;
use serde_json::json;

use crate::command::Who;
use crate::outcome::{Answer, Level, Refusal, mask};
use crate::state::Farm;
use crate::world::{Cabin, Contents, Farmer, FarmerId, Tile};

pub(crate) fn ensure_free(farm: &mut Farm, wanted: usize) {
    let cites = cite!("cabins.one-kept-free");
    farm.cite(cites);
    let missing = wanted.max(1).saturating_sub(farm.free_cabins());
    if let Some(failed) = (1..=missing).find(|_| build(farm).is_none()) {
        let text = format!("Cabin check: failed building cabin {failed}/{missing}");
        farm.log(Level::Warn, cites, text);
    }
}

/// Builds a cabin with a free slot where the strategy puts it, and gives the slot's id.
pub(crate) fn build(farm: &mut Farm) -> Option<FarmerId> {
    let cites = cite!("cabins.strategies", "cabins.map-places");
    let world = farm.world.as_ref()?;
    let Some(tile) = world.cabins.next_tile(world.cabin_strategy) else {
        farm.log(Level::Warn, cites, "No available designated cabin position on farm map");
        return None;
    };
    let (id, indoors) = (farm.rng.number().cast_signed(), new_indoors_name(farm));
    farm.world.as_mut()?.move_in(Farmer { id, ..Farmer::default() }, tile, indoors);
    if tile == Tile::HIDDEN_STACK {
        farm.cite(cite!("cabins.strategies"));
    } else {
        farm.log(Level::Info, cites, format!("Built visible cabin at ({}, {})", tile.x, tile.y));
    }
    Some(id)
}

/// Builds a cabin without a farmhand, such as a lobby, and gives its interior's name.
pub(crate) fn add_empty(farm: &mut Farm, tile: Tile) -> String {
    let indoors = new_indoors_name(farm);
    if let Some(world) = &mut farm.world {
        let contents = Contents::default();
        world.cabins.add(Cabin { tile, indoors: indoors.clone(), owner: None, contents });
    }
    indoors
}

pub(crate) fn new_indoors_name(farm: &mut Farm) -> String {
    format!("FarmHouse{}", farm.rng.guid())
}

/// Removes a cabin, and its farmhand with it.
pub(crate) fn destroy(farm: &mut Farm, indoors: &str) {
    let Some(world) = &mut farm.world else { return };
    let Some((cabin, owner)) = world.tear_down(indoors) else { return };
    let data = json!({
        "tileX": cabin.tile.x,
        "tileY": cabin.tile.y,
        "indoorsName": indoors,
        "ownerId": cabin.owner.unwrap_or(0),
        "ownerName": owner.map(|owner| owner.name).unwrap_or_default(),
    });
    farm.diagnostic("cabin_destroyed", data);
}

pub(crate) fn delete_farmhand(farm: &mut Farm, who: Who) -> Result<Answer, Refusal> {
    let cites = cite!("farmhands.delete");
    farm.cite(cites);
    let world = farm.loaded()?;
    if farm.saves.is_saving() {
        return Err(Refusal::SaveInProgress);
    }
    let Some(farmhand) = world.farmhands.iter().find(|farmhand| who.matches(farmhand)) else {
        return Err(Refusal::FarmhandNotFound(who));
    };
    let (id, name) = (farmhand.id, farmhand.name.clone());
    if farm.player(id).is_some() {
        return Err(Refusal::FarmhandOnline(who));
    }
    if let Some(indoors) = world.cabins.of(id).map(|cabin| cabin.indoors.clone()) {
        destroy(farm, &indoors);
    }
    let world = farm.loaded_mut()?;
    world.farmhands.retain(|farmhand| farmhand.id != id);
    world.ever_joined.remove(&id);
    world.cabins.forget_placement(id);
    ensure_free(farm, 1);
    farm.log(Level::Info, cites, format!("Deleted farmhand '{}' (ID: {id})", mask(&name)));
    Ok(Answer::Farmer { id, name })
}
