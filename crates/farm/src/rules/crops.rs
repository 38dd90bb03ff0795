//! Planting crops, and the crop saver's night.

use observations::cite;

use crate::outcome::{Level, Refusal};
use crate::state::Farm;
use crate::test_command::CropEdit;
use crate::world::{Crop, CropCare, FarmerId, OUTDOORS, Place, Seed, Tile};

pub(crate) fn plant(farm: &mut Farm, at: &Place, seed_id: &str) -> Result<(), Refusal> {
    farm.cite(cite!("crops.seed-table", "crops.saver-tracks"));
    let owner = nearest_player(farm, at).unwrap_or(0);
    let world = farm.loaded_mut()?;
    let today = world.date;
    let Some(soil) = world.objects.soil_mut(at) else {
        let Tile { x, y } = at.tile;
        return Err(Refusal::other(format!("No HoeDirt or IndoorPot at ({x},{y})")));
    };
    let is_indoors = !OUTDOORS.contains(&at.location.as_str());
    if !Seed::find(seed_id).is_some_and(|seed| is_indoors || seed.grows_in(today.season)) {
        return Err(Refusal::other(format!("HoeDirt.plant rejected '{seed_id}'")));
    }
    let care = CropCare { owner, planted: today, extra_days: 0 };
    *soil = Some(Crop { seed_id: seed_id.to_owned(), care: Some(care) });
    Ok(())
}

fn nearest_player(farm: &Farm, at: &Place) -> Option<FarmerId> {
    let squared = |a: i32, b: i32| u128::from(a.abs_diff(b)).pow(2);
    farm.online()
        .filter(|farmer| farmer.place.location == at.location)
        .min_by_key(|farmer| {
            squared(farmer.place.tile.x, at.tile.x) + squared(farmer.place.tile.y, at.tile.y)
        })
        .map(|farmer| farmer.id)
}

pub(crate) fn tend_overnight(farm: &mut Farm) {
    let Some(world) = &mut farm.world else { return };
    let is_present = |id| id == world.host.id || farm.roster.player(id).is_some();
    for owner in world.objects.tend_crops(world.date, is_present) {
        let cites = cite!("crops.saver-extends", "crops.indoors-immune");
        farm.log(Level::Trace, cites, format!("Killing crop owned by {owner}"));
    }
}

pub(crate) fn edit(farm: &mut Farm, edit: &CropEdit) -> Result<CropCare, Refusal> {
    let Place { location, tile } = &edit.at;
    let missing =
        || Refusal::other(format!("No SaverCrop entry at {location} ({},{})", tile.x, tile.y));
    let world = farm.world.as_mut().ok_or_else(missing)?;
    let is_meant = |(name, at, crop): &(&str, Tile, &Crop)| {
        world.location_kind(name) == location && at == tile && crop.care.is_some()
    };
    let (name, ..) = world.objects.crops().find(is_meant).ok_or_else(missing)?;
    let at = Place::new(name, *tile);
    let care = world
        .objects
        .soil_mut(&at)
        .and_then(|soil| soil.as_mut()?.care.as_mut())
        .ok_or_else(missing)?;
    *care = CropCare {
        owner: edit.owner.unwrap_or(care.owner),
        planted: edit.planted.unwrap_or(care.planted),
        extra_days: edit.extra_days.unwrap_or(care.extra_days),
    };
    Ok(*care)
}
