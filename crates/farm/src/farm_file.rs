//! A farm file: a farm that a user describes in TOML.

pub(crate) mod check;

use serde::{Deserialize, Serialize};

use crate::settings::FarmType;
use crate::world::FarmerId;

/// Made by [`crate::Start::parse`]. What it leaves out comes from the settings or the seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FarmFile {
    format: u64,
    pub(crate) name: Option<String>,
    #[serde(rename = "type")]
    pub(crate) farm_type: Option<FarmType>,
    pub(crate) season: Option<String>,
    pub(crate) day: Option<u32>,
    pub(crate) year: Option<u32>,
    pub(crate) time: Option<u32>,
    pub(crate) max_players: Option<i32>,
    pub(crate) cabin_strategy: Option<String>,
    pub(crate) invite_code: Option<String>,
    pub(crate) host_id: Option<FarmerId>,
    #[serde(default, rename = "farmhand")]
    pub(crate) farmhands: Vec<FarmhandEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FarmhandEntry {
    pub name: Option<String>,
    pub id: Option<FarmerId>,
    pub steam_id: Option<u64>,
    pub gog_id: Option<u64>,
    #[serde(default)]
    pub admin: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub online: bool,
    pub cabin: Option<[i32; 2]>,
    pub home: Option<String>,
}

impl FarmFile {
    /// The names of the farmhands who play from the start.
    pub(crate) fn online(&self) -> impl Iterator<Item = &str> {
        self.farmhands.iter().filter(|entry| entry.online).filter_map(|entry| entry.name.as_deref())
    }
}
