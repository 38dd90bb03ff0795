//! Making a farm: at the first boot, and by `POST /newgame`.

use observations::cite;

use super::{cabins, host, loading, storage};
use crate::calendar::{DAY_START, Date};
use crate::command::NewGame;
use crate::outcome::{Answer, Level, Refusal};
use crate::settings::{CabinStrategy, FarmMap, Settings, dotnet_bool};
use crate::state::Farm;
use crate::world::{Contents, FARMHOUSE, Farmer, HOST_NAME, World};

/// The farm that upstream's `TestFarmMod` adds.
const FIXTURE_FARM: &str = "JunimoTest.SecondFarm";
const WILDERNESS: i32 = 4;
const INTRO_EVENT: &str = "60367";

pub(crate) fn create_from_settings(farm: &mut Farm, date: Date) {
    let plan = farm.settings.current().clone();
    farm.log(Level::Info, cite!("farm.new-game"), format!("Using config: {}", describe(&plan)));
    create(farm, &plan, date);
}

pub(crate) fn create_by_request(farm: &mut Farm, request: NewGame) -> Result<Answer, Refusal> {
    loading::require_empty(farm, "create new game")?;
    let plan = plan(farm, request);
    let (cites, described) = (cite!("farm.new-game"), describe(&plan));
    farm.log(Level::Info, cites, format!("[API] New game requested: {described}"));
    loading::return_to_title(farm);
    farm.log(Level::Info, cites, format!("Creating new game from API request: {described}"));
    create(farm, &plan, Date::FIRST);
    Ok(Answer::NewGame { farm_type: plan.game.farm_type.to_string() })
}

/// Only what a request can name falls back to the settings; the rest takes its default.
pub(crate) fn plan(farm: &Farm, request: NewGame) -> Settings {
    let Settings { game, server } = farm.settings.current();
    let mut plan = Settings::default();
    plan.game.farm_type = request.farm_type.unwrap_or_else(|| game.farm_type.clone());
    plan.game.farm_name = request.farm_name.or_else(|| game.farm_name.clone());
    plan.game.starting_cabins = request.starting_cabins.unwrap_or(game.starting_cabins);
    plan.game.profit_margin = request.profit_margin.unwrap_or(game.profit_margin);
    plan.server.cabin_strategy = request.cabin_strategy.unwrap_or(server.cabin_strategy);
    plan.server.max_players = request.max_players.unwrap_or(server.max_players);
    plan.server.separate_wallets = request.separate_wallets.unwrap_or(server.separate_wallets);
    plan
}

fn create(farm: &mut Farm, plan: &Settings, date: Date) {
    let world = blank_world(farm, plan);
    farm.world.insert(world).start_on(date);
    if plan.server.cabin_strategy == CabinStrategy::None {
        farm.cite(cite!("cabins.starting-cabins"));
        cabins::ensure_free(farm, usize::try_from(plan.game.starting_cabins).unwrap_or(1));
    }
    host::skip_host_cutscenes(farm);
    open_new_farm(farm);
}

pub(crate) fn open_new_farm(farm: &mut Farm) {
    cabins::ensure_free(farm, 1);
    storage::save_now(farm);
    storage::set_active_save(farm, farm.world.as_ref().map(|world| world.save_name.clone()));
    loading::start_hosting(farm);
}

/// Spring 1, with the host and no cabins.
pub(crate) fn blank_world(farm: &mut Farm, plan: &Settings) -> World {
    let Settings { game, server } = plan;
    let map = resolve_map(farm, plan);
    let game_id = game.random_seed.unwrap_or_else(|| farm.rng.number());
    let mut host = Farmer {
        id: farm.rng.number().cast_signed(),
        name: HOST_NAME.to_owned(),
        customized: true,
        home: FARMHOUSE.to_owned(),
        last_sleep_location: FARMHOUSE.to_owned(),
        days_played: 1,
        events_seen: [INTRO_EVENT.to_owned()].into(),
        ..Farmer::default()
    };
    host.wake_up_at_home();
    World {
        save_name: storage::free_save_name(farm, game.farm_name(), game_id),
        farm_name: game.farm_name().into(),
        date: Date::FIRST,
        time_of_day: DAY_START,
        max_players: server.max_players,
        cabin_strategy: server.cabin_strategy,
        separate_wallets: server.separate_wallets,
        // JSON, and so a save, cannot hold an infinite number.
        profit_margin: if game.profit_margin.is_finite() { game.profit_margin } else { 1.0 },
        monsters_at_night: game.monsters_at_night().unwrap_or(map.index() == WILDERNESS),
        map,
        host,
        farmhouse: Contents::STARTER_FARMHOUSE,
        ..World::default()
    }
}

fn resolve_map(farm: &mut Farm, plan: &Settings) -> FarmMap {
    let cites = cite!("farm.farm-types");
    farm.cite(cites);
    let mod_farms: &[&str] = if farm.config.fixture_farm_mod { &[FIXTURE_FARM] } else { &[] };
    plan.game.farm_type.resolve(mod_farms).unwrap_or_else(|warning| {
        farm.log(Level::Warn, cites, warning);
        FarmMap::default()
    })
}

fn describe(Settings { game, server }: &Settings) -> String {
    let fields = [
        ("FarmName", game.farm_name().into()),
        ("WhichFarm", game.farm_type.to_string()),
        ("MaxPlayers", server.max_players.to_string()),
        ("CabinStrategy", server.cabin_strategy.to_string()),
        ("UseSeparateWallets", dotnet_bool(server.separate_wallets).into()),
        ("SpawnMonstersAtNight", game.monsters_at_night().map_or("auto", dotnet_bool).into()),
        ("ProfitMargin", game.profit_margin.to_string()),
        ("StartingCabins", game.starting_cabins.to_string()),
        ("BundlesRemix", dotnet_bool(game.remix_bundles).into()),
        ("MinesRemix", dotnet_bool(game.remix_mines).into()),
        ("CommunityCenterYear1", dotnet_bool(game.community_center_year1).into()),
        ("CabinLayoutNearby", dotnet_bool(game.cabin_layout_nearby).into()),
        ("UseLegacyRandom", dotnet_bool(game.use_legacy_random).into()),
        ("RandomSeed", game.random_seed.map(|seed| seed.to_string()).unwrap_or_default()),
        ("PetBreed", game.pet_breed.to_string()),
    ];
    fields.map(|(name, value)| format!("{name}: {value}")).join(", ")
}
