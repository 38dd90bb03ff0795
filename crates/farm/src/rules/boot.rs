//! The mod's start, and the farm that it first loads or makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use observations::cite;

use super::{cabins, loading, lobby, new_game, scripted, storage};
use crate::calendar::{Date, Season};
use crate::command::NewGame;
use crate::farm_file::{FarmFile, FarmhandEntry};
use crate::link::Transport;
use crate::outcome::{Answer, Refusal};
use crate::parts::Seat;
use crate::settings::CabinStrategy;
use crate::start::Start;
use crate::state::Farm;
use crate::world::{Farmer, Ownership, Tile, World};

pub(crate) fn boot(farm: &mut Farm, saves: Vec<Arc<World>>, active_save: Option<String>) {
    storage::find_saves(farm, saves, BTreeMap::new());
    farm.saves.activate(active_save);
    farm.settings.read(&farm.config, &mut farm.outbox);
    lobby::log_password_protection(farm);
}

pub(crate) fn load_or_create(farm: &mut Farm, start: &Start) -> Result<Answer, Refusal> {
    if farm.world.is_some() {
        return Err(Refusal::other("A farm is already loaded"));
    }
    farm.cite(cite!("farm.boot-loads-active-save"));
    match (farm.saves.active_folder().filter(|_| !farm.config.force_new_game), start) {
        (Some(name), _) => loading::load(farm, &name, farm.saves.get(&name).cloned(), None),
        (None, Start::New) => new_game::create_from_settings(farm, Date::FIRST),
        (None, Start::NewOn(date)) => new_game::create_from_settings(farm, *date),
        (None, Start::File(file)) => create_from_file(farm, file),
        (None, Start::Save(save)) => {
            let save = storage::adopt_save(farm, save);
            loading::load(farm, &save.save_name.clone(), Some(Arc::new(save)), None);
        }
    }
    Ok(Answer::Done)
}

fn create_from_file(farm: &mut Farm, file: &FarmFile) {
    let plan = new_game::plan(
        farm,
        NewGame {
            farm_type: file.farm_type.clone(),
            farm_name: file.name.clone(),
            cabin_strategy: file.cabin_strategy.as_deref().and_then(CabinStrategy::parse),
            max_players: file.max_players,
            ..NewGame::default()
        },
    );
    let mut world = new_game::blank_world(farm, &plan);
    world.start_on(Date {
        year: file.year.unwrap_or(1),
        season: file.season.as_deref().and_then(Season::parse).unwrap_or_default(),
        day: file.day.unwrap_or(1),
    });
    world.time_of_day = file.time.unwrap_or(world.time_of_day);
    world.host.id = file.host_id.unwrap_or(world.host.id);
    if let online @ 1.. = file.online().count() as i32 {
        world.max_players = world.max_players.max(online);
    }
    for entry in &file.farmhands {
        add_listed_farmhand(farm, &mut world, entry);
    }
    farm.world = Some(world);
    new_game::open_new_farm(farm);
    for name in file.online() {
        if let Ok(Answer::Farmer { id, .. }) = scripted::join_by_name(farm, name, Seat::Scripted) {
            lobby::let_in(farm, id);
        }
    }
}

fn add_listed_farmhand(farm: &mut Farm, world: &mut World, entry: &FarmhandEntry) {
    let id = entry.id.unwrap_or_else(|| farm.rng.number().cast_signed());
    let indoors = entry.home.clone().unwrap_or_else(|| cabins::new_indoors_name(farm));
    let mut farmhand = Farmer { id, ..Farmer::default() };
    let steam = entry.steam_id.map(|id| Transport::Steam { id });
    let transport = steam.or(entry.gog_id.map(|id| Transport::Galaxy { id }));
    if let Some(identity) = transport.and_then(|transport| transport.identity()) {
        if entry.name.is_some() {
            farmhand.user_id.clone_from(&identity.id);
        }
        farmhand.ownership = Ownership::Owned { identity, by_operator: entry.name.is_none() };
    }
    if let Some(name) = &entry.name {
        farmhand.name.clone_from(name);
        farmhand.customized = true;
        farmhand.last_sleep_location.clone_from(&indoors);
        world.ever_joined.insert(id);
    }
    if entry.admin {
        world.admins.insert(id);
    }
    let placed = entry.cabin.map(|[x, y]| Tile::new(x, y));
    let tile = world.cabins.next_tile(world.cabin_strategy).unwrap_or(Tile::HIDDEN_STACK);
    world.move_in(farmhand, tile, indoors);
    if let Some(tile) = placed {
        world.cabins.place(id, tile);
    }
}
