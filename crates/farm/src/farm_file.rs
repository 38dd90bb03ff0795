//! The farm that a first boot makes: a new one, or one that a farm file describes.

mod check;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::link::Transport;
use crate::settings::{CabinStrategy, FarmType};
use crate::{Date, Farm, Farmer, FarmerId, FormatError, NewGame, Ownership, Season, Tile, World};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// A real first boot, from the settings.
    #[default]
    New,
    File(Box<FarmFile>),
    /// A copy of a save from elsewhere.
    Save(Box<World>),
}

/// Made by [`Start::parse`]. What it leaves out comes from the settings or the seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FarmFile {
    format: u64,
    name: Option<String>,
    #[serde(rename = "type")]
    farm_type: Option<FarmType>,
    season: Option<String>,
    day: Option<u32>,
    year: Option<u32>,
    time: Option<u32>,
    max_players: Option<i32>,
    cabin_strategy: Option<String>,
    invite_code: Option<String>,
    host_id: Option<FarmerId>,
    #[serde(default, rename = "farmhand")]
    farmhands: Vec<FarmhandEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FarmhandEntry {
    name: Option<String>,
    id: Option<FarmerId>,
    steam_id: Option<u64>,
    gog_id: Option<u64>,
    #[serde(default)]
    admin: bool,
    cabin: Option<[i32; 2]>,
    home: Option<String>,
}

impl Start {
    pub fn sample() -> Self {
        static SAMPLE: LazyLock<Start> = LazyLock::new(|| {
            Start::parse(include_str!("../sample.toml")).expect("a test reads the sample")
        });
        SAMPLE.clone()
    }

    pub fn parse(text: &str) -> Result<Self, FormatError> {
        check::parse(text).map(|file| Self::File(Box::new(file)))
    }

    /// The code that Galaxy should hand out for this farm, with its one-letter prefix.
    pub fn invite_code(&self) -> Option<&str> {
        match self {
            Self::New | Self::Save(_) => None,
            Self::File(file) => file.invite_code.as_deref(),
        }
    }
}

impl Farm {
    pub(crate) fn create_from_file(&mut self, file: &FarmFile) {
        let plan = self.plan(NewGame {
            farm_type: file.farm_type.clone(),
            farm_name: file.name.clone(),
            cabin_strategy: file.cabin_strategy.as_deref().and_then(CabinStrategy::parse),
            max_players: file.max_players,
            ..NewGame::default()
        });
        let mut world = self.blank_world(&plan);
        world.date = Date {
            year: file.year.unwrap_or(1),
            season: file.season.as_deref().and_then(Season::parse).unwrap_or_default(),
            day: file.day.unwrap_or(1),
        };
        world.time_of_day = file.time.unwrap_or(world.time_of_day);
        world.host.id = file.host_id.unwrap_or(world.host.id);
        world.host.days_played = world.date.total_days().saturating_add(1);
        for entry in &file.farmhands {
            self.add_listed_farmhand(&mut world, entry);
        }
        self.world = Some(world);
        self.open_new_farm();
    }

    fn add_listed_farmhand(&mut self, world: &mut World, entry: &FarmhandEntry) {
        let id = entry.id.unwrap_or_else(|| self.rng.number().cast_signed());
        let indoors = entry.home.clone().unwrap_or_else(|| self.new_indoors_name());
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
        world.placed_cabins.extend(placed.map(|tile| (id, tile)));
        let tile = placed.or_else(|| world.next_cabin_tile()).unwrap_or(Tile::HIDDEN_STACK);
        world.move_in(farmhand, tile, indoors);
    }
}
