//! A loaded save: everything that survives the night.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::calendar::Date;
use crate::settings::{CabinStrategy, FarmMap};

/// The game's `UniqueMultiplayerID`.
pub type FarmerId = i64;

pub const HOST_NAME: &str = "Server";
pub const FARM: &str = "Farm";
pub const FARMHOUSE: &str = "FarmHouse";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// The save's folder name, `<farm name>_<game id>`.
    pub save_name: String,
    /// The game's id, where `save_name` does not end with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub odd_game_id: Option<u64>,
    pub farm_name: String,
    pub map: FarmMap,
    pub date: Date,
    pub time_of_day: u32,
    /// In force now. A new game sets these two; each load takes them from the settings.
    pub max_players: i32,
    pub cabin_strategy: CabinStrategy,
    pub separate_wallets: bool,
    pub profit_margin: f32,
    pub monsters_at_night: bool,
    pub host: Farmer,
    pub farmhouse: Contents,
    /// Claimed and free slots, oldest first.
    pub farmhands: Vec<Farmer>,
    /// Lobby cabins included, oldest first.
    pub cabins: Vec<Cabin>,
    pub admins: BTreeSet<FarmerId>,
    /// Banned user ids, with the name that each had.
    pub bans: BTreeMap<String, String>,
    pub ever_joined: BTreeSet<FarmerId>,
    /// Where players put their cabins with `!cabin`.
    pub placed_cabins: BTreeMap<FarmerId, Tile>,
    pub valley: crate::valley::Valley,
    pub layouts: crate::lobby::Layouts,
    pub wallets_change_tonight: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Farmer {
    pub id: FarmerId,
    /// Empty until the character is made.
    pub name: String,
    pub customized: bool,
    /// The game's own stamp of a platform id; empty for LAN farmhands and free slots.
    pub user_id: String,
    pub ownership: Ownership,
    /// The name of a cabin's interior, or `FarmHouse` for the host.
    pub home: String,
    pub last_sleep_location: String,
    pub place: Place,
    pub days_played: u32,
    pub house_upgrade_level: u32,
    pub cave_choice: u32,
    /// What a save gave, unless that is what a farmer starts with. Nothing earns or spends it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub money: Option<i64>,
    pub spouse: Option<String>,
    /// Friendship points by villager.
    pub friendships: BTreeMap<String, i32>,
    pub events_seen: BTreeSet<String>,
    pub mail_received: BTreeSet<String>,
}

/// The mod's record of who may play a farmhand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ownership {
    #[default]
    None,
    /// The next player to pick the farmhand takes it.
    Released,
    Owned {
        identity: Identity,
        by_operator: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub platform: Platform,
    pub id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Steam,
    Galaxy,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// A map's name, or the unique name of a cabin's interior.
    pub location: String,
    pub tile: Tile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cabin {
    pub tile: Tile,
    /// The interior's unique name, `FarmHouse<guid>`.
    pub indoors: String,
    /// Lobby cabins have none.
    pub owner: Option<FarmerId>,
    pub contents: Contents,
}

/// What a house holds, as far as the API counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub objects: u32,
    pub furniture: u32,
    pub fridge_items: u32,
    pub pets: u32,
    pub cellar_objects: u32,
}

/// The mod tells cabins apart by where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CabinRole {
    Player,
    SharedLobby,
    IndividualLobby,
    Editing,
}

impl Tile {
    pub const HIDDEN_STACK: Self = Self::new(-20, -20);
    pub const SHARED_LOBBY: Self = Self::new(-21, -21);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Place {
    pub fn new(location: impl Into<String>, tile: Tile) -> Self {
        Self { location: location.into(), tile }
    }
}

impl Platform {
    pub fn key(self) -> &'static str {
        match self {
            Self::Steam => "steam",
            Self::Galaxy => "galaxy",
        }
    }
}

impl Identity {
    /// Reads a bare platform id: Steam's range of individual accounts, or else GOG Galaxy.
    pub fn parse(id: &str) -> Option<Self> {
        let number: u64 = id.parse().ok().filter(|_| !id.starts_with('+'))?;
        let is_steam = (76_561_197_960_265_728..=76_561_202_255_233_023).contains(&number);
        let platform = if is_steam { Platform::Steam } else { Platform::Galaxy };
        Some(Self { platform, id: id.to_owned() })
    }
}

impl Farmer {
    pub fn owner(&self) -> Option<&Identity> {
        match &self.ownership {
            Ownership::Owned { identity, .. } => Some(identity),
            Ownership::None | Ownership::Released => None,
        }
    }
}

impl Cabin {
    pub fn role(&self) -> CabinRole {
        match (self.tile.x, self.tile.y) {
            (-21, -21) => CabinRole::SharedLobby,
            (..=-121, -21) => CabinRole::Editing,
            (..-21, -21) => CabinRole::IndividualLobby,
            _ => CabinRole::Player,
        }
    }

    pub fn is_in_stack(&self) -> bool {
        self.tile == Tile::HIDDEN_STACK
    }
}

impl World {
    /// The host, then every farmhand.
    pub fn farmers(&self) -> impl Iterator<Item = &Farmer> {
        std::iter::once(&self.host).chain(&self.farmhands)
    }

    /// The host or a farmhand.
    pub fn farmer(&self, id: FarmerId) -> Option<&Farmer> {
        self.farmers().find(|farmer| farmer.id == id)
    }

    pub fn farmer_mut(&mut self, id: FarmerId) -> Option<&mut Farmer> {
        std::iter::once(&mut self.host).chain(&mut self.farmhands).find(|farmer| farmer.id == id)
    }

    pub fn cabin_of(&self, id: FarmerId) -> Option<&Cabin> {
        self.cabins.iter().find(|cabin| cabin.owner == Some(id))
    }

    pub fn cabin_of_mut(&mut self, id: FarmerId) -> Option<&mut Cabin> {
        self.cabins.iter_mut().find(|cabin| cabin.owner == Some(id))
    }

    pub fn cabin_named(&self, indoors: &str) -> Option<&Cabin> {
        self.cabins.iter().find(|cabin| cabin.indoors == indoors)
    }
}
