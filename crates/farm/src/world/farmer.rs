//! The host and the farmhands, and who may play them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::place::{Place, Tile};

/// The game's `UniqueMultiplayerID`.
pub type FarmerId = i64;

pub const HOST_NAME: &str = "Server";

const BED: Tile = Tile::new(9, 9);

const TEN_HEARTS: i32 = 2500;

const MAX_NAME_LETTERS: usize = 64;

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

    pub fn wake_up_at_home(&mut self) {
        self.place = Place::new(self.home.clone(), BED);
    }

    /// The game has no map for a couple's house at level 0.
    pub(crate) fn take_partner(&mut self, villager: &str) {
        self.house_upgrade_level = self.house_upgrade_level.max(1);
        self.spouse = Some(villager.to_owned());
        self.friendships.entry(villager.to_owned()).or_insert(TEN_HEARTS);
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let printable = !name.trim().is_empty() && !name.chars().any(char::is_control);
    if printable && name.chars().count() <= MAX_NAME_LETTERS {
        return Ok(());
    }
    Err(format!("A name must be 1 to {MAX_NAME_LETTERS} printable characters"))
}
