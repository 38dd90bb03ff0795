//! Crops in pots, and the crop saver that decides when they die.
//!
//! No action waters a crop and there is no rain, so every crop is dry and stays a seedling.

use serde::{Deserialize, Serialize};

use super::farmer::FarmerId;
use super::place::{FARM, Tile};
use crate::calendar::Season::{self, Fall, Spring, Summer};
use crate::calendar::{DAYS_PER_SEASON, Date};

pub(crate) struct Seed {
    id: &'static str,
    seasons: &'static [Season],
    days_to_ripen: i64,
}

const fn seed(id: &'static str, seasons: &'static [Season], days_to_ripen: i64) -> Seed {
    Seed { id, seasons, days_to_ripen }
}

const SEEDS: &[Seed] = &[
    seed("472", &[Spring], 4),        // parsnip
    seed("473", &[Spring], 10),       // green bean
    seed("474", &[Spring], 12),       // cauliflower
    seed("475", &[Spring], 6),        // potato
    seed("476", &[Spring], 4),        // garlic
    seed("477", &[Spring], 6),        // kale
    seed("478", &[Spring], 13),       // rhubarb
    seed("479", &[Summer], 12),       // melon
    seed("480", &[Summer], 11),       // tomato
    seed("481", &[Summer], 13),       // blueberry
    seed("482", &[Summer], 5),        // hot pepper
    seed("483", &[Summer, Fall], 4),  // wheat
    seed("484", &[Summer], 6),        // radish
    seed("485", &[Summer], 9),        // red cabbage
    seed("486", &[Summer], 13),       // starfruit
    seed("487", &[Summer, Fall], 14), // corn
    seed("488", &[Fall], 5),          // eggplant
    seed("489", &[Fall], 8),          // artichoke
    seed("490", &[Fall], 13),         // pumpkin
    seed("491", &[Fall], 4),          // bok choy
    seed("492", &[Fall], 10),         // yam
    seed("493", &[Fall], 7),          // cranberry
    seed("494", &[Fall], 6),          // beet
    seed("745", &[Spring], 8),        // strawberry
];

/// The places where the seasons reach a crop.
pub(crate) const OUTDOORS: &[&str] = &[
    FARM,
    "Backwoods",
    "Beach",
    "BusStop",
    "Desert",
    "Forest",
    "Mountain",
    "Railroad",
    "Town",
    "Woods",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crop {
    pub seed_id: String,
    /// The crop saver's entry. It looks after every living crop, so a crop without one is dead.
    pub care: Option<CropCare>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CropCare {
    /// 0 for nobody.
    pub owner: FarmerId,
    pub planted: Date,
    pub extra_days: i32,
}

/// A crop and where it grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CropSighting<'a> {
    /// `Cabin` for every cabin.
    pub location: &'a str,
    pub tile: Tile,
    pub crop: &'a Crop,
    pub is_season_immune: bool,
}

impl Seed {
    pub fn find(id: &str) -> Option<&'static Self> {
        SEEDS.iter().find(|seed| seed.id == id)
    }

    pub fn grows_in(&self, season: Season) -> bool {
        self.seasons.contains(&season)
    }

    pub fn dies_tonight(&self, care: CropCare, today: Date) -> bool {
        let seasons_gone = self.seasons.iter().position(|&season| season == care.planted.season);
        let seasons_left = self.seasons.len() - seasons_gone.unwrap_or(0);
        let planting_season_start =
            i64::from(care.planted.total_days()) - i64::from(care.planted.day);
        let last_day = planting_season_start
            + seasons_left as i64 * i64::from(DAYS_PER_SEASON)
            + i64::from(care.extra_days);
        let now = i64::from(today.total_days());
        let ripe_at_best = now + 1 + self.days_to_ripen;
        now >= last_day || (today.day == DAYS_PER_SEASON && last_day < ripe_at_best)
    }
}
