use std::fmt;

use serde::{Deserialize, Serialize};

/// What a save says of its farm.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Save {
    /// `uniqueIDForThisGame`, the number at the end of the save's name.
    pub id: u64,
    pub farm_name: String,
    /// `whichFarm`: `0` to `6`, or an id such as `MeadowlandsFarm`.
    pub farm_type: String,
    /// The morning on which the farm wakes when it is loaded.
    pub date: Date,
    pub game_version: Option<String>,
    /// The host's, which is everybody's unless the wallets are separate.
    pub money: i64,
    pub host: Farmer,
    /// In the file's order, with those that nobody has claimed yet.
    pub farmhands: Vec<Farmer>,
    pub cabins: Vec<Cabin>,
}

/// What a `SaveGameInfo` says.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveInfo {
    pub farm_name: String,
    /// The game's first versions wrote none.
    pub date: Option<Date>,
    pub game_version: Option<String>,
    pub host: Farmer,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Farmer {
    /// `UniqueMultiplayerID`.
    pub id: i64,
    pub name: String,
    /// `userID`: the Steam or GOG account that claimed this farmer, or empty.
    pub user_id: String,
    pub is_customized: bool,
    /// `homeLocation`: for a farmhand, the [`Cabin::name`].
    pub home: String,
    pub money: i64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cabin {
    /// `buildingType`: `Cabin`, or before 1.6 one such as `Log Cabin`.
    pub building_type: String,
    /// Its farmhand stands inside it, as before 1.6.
    pub holds_farmhand: bool,
    pub tile_x: i32,
    pub tile_y: i32,
    /// `indoors/uniqueName`. A cabin that an editor added may have none.
    pub name: String,
    /// The [`Farmer::id`] of its farmhand.
    pub owner: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Date {
    pub year: u32,
    pub season: Season,
    pub day: u32,
}

impl Date {
    /// Counts the days, with spring 1 of year 1 as 1.
    pub fn number(self) -> i64 {
        ((i64::from(self.year) - 1) * 4 + self.season as i64) * 28 + i64::from(self.day)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}, year {}", self.season.name(), self.day, self.year)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Season {
    Spring,
    Summer,
    Fall,
    Winter,
}

impl Season {
    pub const ALL: [Self; 4] = [Self::Spring, Self::Summer, Self::Fall, Self::Winter];

    pub fn name(self) -> &'static str {
        ["spring", "summer", "fall", "winter"][self as usize]
    }

    /// The season of that name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|season| season.name().eq_ignore_ascii_case(name))
    }
}
