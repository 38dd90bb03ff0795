//! Making a farm: at the first boot, and by `POST /newgame`.

use observations::cite;

use crate::calendar::DAY_START;
use crate::settings::{CabinStrategy, FarmMap, Settings, dotnet_bool};
use crate::{
    Answer, Contents, Date, FARMHOUSE, Farm, Farmer, HOST_NAME, Level, NewGame, Refusal, World,
};

/// The farm that upstream's `TestFarmMod` adds.
const FIXTURE_FARM: &str = "JunimoTest.SecondFarm";
const WILDERNESS: i32 = 4;
const INTRO_EVENT: &str = "60367";

impl Farm {
    pub(crate) fn create_from_settings(&mut self) {
        let plan = self.settings.clone();
        self.log(Level::Info, cite!("farm.new-game"), format!("Using config: {}", describe(&plan)));
        self.create(&plan);
    }

    pub(crate) fn new_game(&mut self, request: NewGame) -> Result<Answer, Refusal> {
        self.require_empty("create new game")?;
        let plan = self.plan(request);
        let (cites, described) = (cite!("farm.new-game"), describe(&plan));
        self.log(Level::Info, cites, format!("[API] New game requested: {described}"));
        self.return_to_title();
        self.log(Level::Info, cites, format!("Creating new game from API request: {described}"));
        self.create(&plan);
        Ok(Answer::NewGame { farm_type: plan.game.farm_type.to_string() })
    }

    /// Only what a request can name falls back to the settings; the rest takes its default.
    pub(crate) fn plan(&self, request: NewGame) -> Settings {
        let Settings { game, server } = &self.settings;
        let mut plan = Settings::default();
        plan.game.farm_type = request.farm_type.unwrap_or_else(|| game.farm_type.clone());
        plan.game.farm_name = request.farm_name.unwrap_or_else(|| game.farm_name.clone());
        plan.game.starting_cabins = request.starting_cabins.unwrap_or(game.starting_cabins);
        plan.game.profit_margin = request.profit_margin.unwrap_or(game.profit_margin);
        plan.server.cabin_strategy = request.cabin_strategy.unwrap_or(server.cabin_strategy);
        plan.server.max_players = request.max_players.unwrap_or(server.max_players);
        plan.server.separate_wallets = request.separate_wallets.unwrap_or(server.separate_wallets);
        plan
    }

    fn create(&mut self, plan: &Settings) {
        self.world = Some(self.blank_world(plan));
        if plan.server.cabin_strategy == CabinStrategy::None {
            self.cite(cite!("cabins.starting-cabins"));
            self.ensure_free_cabins(usize::try_from(plan.game.starting_cabins).unwrap_or(1));
        }
        self.skip_host_cutscenes();
        self.open_new_farm();
    }

    pub(crate) fn open_new_farm(&mut self) {
        self.ensure_free_cabins(1);
        self.save_now();
        self.set_active_save(self.world.as_ref().map(|world| world.save_name.clone()));
        self.start_hosting();
    }

    /// Spring 1, with the host and no cabins.
    pub(crate) fn blank_world(&mut self, plan: &Settings) -> World {
        let Settings { game, server } = plan;
        let map = self.resolve_map(plan);
        let game_id = game.random_seed.unwrap_or_else(|| self.rng.number());
        let mut host = Farmer {
            id: self.rng.number().cast_signed(),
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
            save_name: self.free_save_name(&game.farm_name, game_id),
            farm_name: game.farm_name.clone(),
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

    fn resolve_map(&mut self, plan: &Settings) -> FarmMap {
        let cites = cite!("farm.farm-types");
        self.cite(cites);
        let mod_farms: &[&str] = if self.config.fixture_farm_mod { &[FIXTURE_FARM] } else { &[] };
        plan.game.farm_type.resolve(mod_farms).unwrap_or_else(|warning| {
            self.log(Level::Warn, cites, warning);
            FarmMap::default()
        })
    }
}

impl Contents {
    /// The gift box of parsnip seeds, and the furniture.
    pub(crate) const STARTER_FARMHOUSE: Self =
        Self { objects: 1, furniture: 9, fridge_items: 0, pets: 0, cellar_objects: 0 };
}

fn describe(Settings { game, server }: &Settings) -> String {
    let fields = [
        ("FarmName", game.farm_name.clone()),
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
