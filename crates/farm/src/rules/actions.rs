//! What a player does in the world, besides talking and sleeping.

use observations::cite;

use super::{crops, festivals, lobby, marriage, messages, movement};
use crate::link::Action;
use crate::outcome::{Answer, Refusal};
use crate::settings::CabinStrategy;
use crate::state::Farm;
use crate::world::{FARMHOUSE, FarmerId, Object, ObjectKind, Place, Tile};

/// A move that the player asks for, and that the mod may turn elsewhere.
pub(crate) fn walk(farm: &mut Farm, id: FarmerId, to: Place) -> Result<(), Refusal> {
    lobby::require_login(farm, id)?;
    let to = festivals::pass_gate(farm, id, to);
    let guarded = farm.loaded()?.cabin_strategy != CabinStrategy::None;
    if guarded && to.location.eq_ignore_ascii_case(FARMHOUSE) {
        farm.cite(cite!("cabins.farmhouse-is-closed"));
        messages::whisper(farm, id, "Can't enter main building, porting to your own cabin");
        movement::warp_home(farm, id);
    } else {
        movement::warp(farm, id, to);
    }
    Ok(())
}

pub(crate) fn act(farm: &mut Farm, id: FarmerId, action: Action) -> Result<Answer, Refusal> {
    lobby::require_login(farm, id)?;
    match action {
        Action::PlacePot { at, clear_obstacles } => place_pot(farm, id, &at, clear_obstacles),
        Action::ClearArea { at, width, height } => clear_area(farm, id, &at, width, height),
        Action::PlantCrop { at, item_id } => {
            let at = within_reach(farm, id, &at)?;
            crops::plant(farm, &at, &item_id)
        }
        Action::LeaveFestival => festivals::ask_to_leave_festival(farm, id),
        Action::EngageToNpc { npc, days_until_wedding } => {
            marriage::engage(farm, id, &npc, days_until_wedding)
        }
    }
    .map(|()| Answer::Done)
}

fn place_pot(farm: &mut Farm, id: FarmerId, at: &Place, replace: bool) -> Result<(), Refusal> {
    let at = within_reach(farm, id, at)?;
    let world = farm.loaded_mut()?;
    if !replace && world.objects.is_taken(&at.location, at.tile) {
        return Err(Refusal::other(format!("Tile ({},{}) is occupied", at.tile.x, at.tile.y)));
    }
    world.put_object(&at.location, Object { tile: at.tile, kind: ObjectKind::Pot(None) });
    Ok(())
}

fn clear_area(
    farm: &mut Farm,
    id: FarmerId,
    corner: &Place,
    width: i32,
    height: i32,
) -> Result<(), Refusal> {
    let Place { location, tile: Tile { x, y } } = within_reach(farm, id, corner)?;
    let (columns, rows) = (x..x.saturating_add(width), y..y.saturating_add(height));
    farm.loaded_mut()?
        .take_objects(&location, |tile| columns.contains(&tile.x) && rows.contains(&tile.y));
    Ok(())
}

/// The client names a location by its kind, such as `Cabin`; this gives its unique name.
fn within_reach(farm: &mut Farm, id: FarmerId, at: &Place) -> Result<Place, Refusal> {
    farm.cite(cite!("crops.placing"));
    let here = &farm.farmer(id).ok_or(Refusal::NotReady)?.place.location;
    let kind = farm.loaded()?.location_kind(here);
    if kind == at.location {
        Ok(Place::new(here, at.tile))
    } else {
        Err(Refusal::other(format!("Player is on '{kind}', not '{}'", at.location)))
    }
}
