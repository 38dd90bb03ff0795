//! The game's own elements decide what loads. The stored model, if there is one, supplies the rest.

use super::xml::{STARTING_MONEY, as_written};
use farm::{Cabin, Contents, Date, Farmer, OlderCabins, Season, Tile, World, settings::FarmMap};
use junimo_save_file::{self as file, Save};

pub fn apply(stored: Option<World>, save: &Save) -> World {
    let season = Season::ALL[save.date.season as usize];
    let date = Date { year: save.date.year, season, day: save.date.day };
    let mut world = stored.unwrap_or_else(|| World { profit_margin: 1.0, ..World::default() });
    let host = farmer(&world, &save.host, date);
    let farmhands: Vec<_> = save.farmhands.iter().map(|read| farmer(&world, read, date)).collect();
    let cabins: Vec<_> =
        save.cabins.iter().enumerate().map(|(index, read)| cabin(&world, read, index)).collect();

    for farmhand in farmhands.iter().filter(|farmhand| farmhand.customized) {
        if world.farmer(farmhand.id).is_none() {
            world.ever_joined.insert(farmhand.id);
        }
    }
    let cabins = std::mem::take(&mut world.cabins).edited(cabins);
    take(&mut world.farm_name, &save.farm_name);
    let (map, older_cabins) = (FarmMap::from_saved(&save.farm_type), older_cabins(save));
    World { date, map, host, farmhands, cabins, older_cabins, ..world }
}

fn older_cabins(save: &Save) -> Option<OlderCabins> {
    let plain: Vec<_> = save.cabins.iter().filter(|cabin| cabin.building_type == "Cabin").collect();
    let names: Vec<_> = (plain.iter().filter(|cabin| cabin.holds_farmhand))
        .filter_map(|cabin| save.farmhands.iter().find(|it| Some(it.id) == cabin.owner))
        .map(|farmhand| farmhand.name.clone())
        .filter(|name| !name.is_empty())
        .collect();
    let is_older = plain.len() < save.cabins.len() || !names.is_empty();
    is_older.then_some(OlderCabins { count: plain.len(), names })
}

/// A text that XML could not hold as it is was not edited for all that.
fn take(stored: &mut String, read: &str) {
    if as_written(stored).trim_ascii() != read.trim_ascii() {
        read.clone_into(stored);
    }
}

fn farmer(world: &World, read: &file::Farmer, date: Date) -> Farmer {
    let days_played = if read.is_customized { date.total_days().saturating_add(1) } else { 0 };
    let stranger = || Farmer { id: read.id, days_played, ..Farmer::default() };
    let mut farmer = world.farmer(read.id).cloned().unwrap_or_else(stranger);
    let home = farmer.home.clone();
    take(&mut farmer.name, &read.name);
    take(&mut farmer.user_id, &read.user_id);
    take(&mut farmer.home, &read.home);
    farmer.customized = read.is_customized;
    farmer.money = Some(read.money).filter(|money| *money != STARTING_MONEY);
    if farmer.home != home {
        farmer.wake_up_at_home();
    }
    farmer
}

fn cabin(world: &World, read: &file::Cabin, index: usize) -> Cabin {
    let stored = world.cabins.iter().find(|cabin| as_written(&cabin.indoors) == read.name);
    let indoors = match stored {
        Some(stored) => stored.indoors.clone(),
        // An editor may leave the interior for the game to make.
        None if read.name.is_empty() => format!("FarmHouse{index}-{}-{}", read.tile_x, read.tile_y),
        None => read.name.clone(),
    };
    Cabin {
        tile: Tile::new(read.tile_x, read.tile_y),
        indoors,
        owner: read.owner,
        contents: stored.map_or_else(Contents::default, |stored| stored.contents),
    }
}
