//! Crops in pots, and the crop saver that decides when they die.
//!
//! No action waters a crop and there is no rain, so every crop is dry and stays a seedling.

use observations::cite;
use serde::{Deserialize, Serialize};

use super::CropEdit;
use super::objects::{Object, ObjectKind};
use crate::Season::{Fall, Spring, Summer};
use crate::calendar::DAYS_PER_SEASON;
use crate::{Date, FARM, Farm, FarmerId, Level, Place, Refusal, Season, Tile, World};

struct Seed {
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
const OUTDOORS: &[&str] = &[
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
    fn find(id: &str) -> Option<&'static Self> {
        SEEDS.iter().find(|seed| seed.id == id)
    }

    fn dies_tonight(&self, care: CropCare, today: Date) -> bool {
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

impl Object {
    fn crop_mut(&mut self) -> Option<&mut Crop> {
        match &mut self.kind {
            ObjectKind::Pot(crop) => crop.as_mut(),
            ObjectKind::Chest | ObjectKind::Cask => None,
        }
    }
}

impl World {
    pub fn crops(&self) -> impl Iterator<Item = CropSighting<'_>> {
        let locations = self.valley.objects.iter().filter(|(name, _)| !self.is_lost_cabin(name));
        locations.flat_map(move |(name, objects)| {
            objects.iter().filter_map(move |object| {
                let ObjectKind::Pot(Some(crop)) = &object.kind else { return None };
                Some(CropSighting {
                    location: self.location_kind(name),
                    tile: object.tile,
                    crop,
                    is_season_immune: !OUTDOORS.contains(&name.as_str()),
                })
            })
        })
    }
}

impl Farm {
    pub(super) fn plant(&mut self, at: &Place, seed_id: &str) -> Result<(), Refusal> {
        self.cite(cite!("crops.seed-table", "crops.saver-tracks"));
        let owner = self.nearest_player(at).unwrap_or(0);
        let world = self.loaded_mut()?;
        let today = world.date;
        let mut objects = world.valley.objects.get_mut(&at.location).into_iter().flatten();
        let Some(Object { kind: ObjectKind::Pot(soil), .. }) =
            objects.find(|object| object.tile == at.tile)
        else {
            let Tile { x, y } = at.tile;
            return Err(Refusal::other(format!("No HoeDirt or IndoorPot at ({x},{y})")));
        };
        let is_indoors = !OUTDOORS.contains(&at.location.as_str());
        if !Seed::find(seed_id)
            .is_some_and(|seed| is_indoors || seed.seasons.contains(&today.season))
        {
            return Err(Refusal::other(format!("HoeDirt.plant rejected '{seed_id}'")));
        }
        let care = CropCare { owner, planted: today, extra_days: 0 };
        *soil = Some(Crop { seed_id: seed_id.to_owned(), care: Some(care) });
        Ok(())
    }

    fn nearest_player(&self, at: &Place) -> Option<FarmerId> {
        let squared = |a: i32, b: i32| u128::from(a.abs_diff(b)).pow(2);
        self.online()
            .filter(|farmer| farmer.place.location == at.location)
            .min_by_key(|farmer| {
                squared(farmer.place.tile.x, at.tile.x) + squared(farmer.place.tile.y, at.tile.y)
            })
            .map(|farmer| farmer.id)
    }

    pub(crate) fn tend_crops_overnight(&mut self) {
        let Some(world) = &mut self.world else { return };
        let mut bereaved = Vec::new();
        let outdoors =
            world.valley.objects.iter_mut().filter(|(name, _)| OUTDOORS.contains(&name.as_str()));
        for crop in outdoors.flat_map(|(_, objects)| objects).filter_map(Object::crop_mut) {
            let (Some(care), Some(seed)) = (&mut crop.care, Seed::find(&crop.seed_id)) else {
                continue;
            };
            let is_present = care.owner == world.host.id
                || self.players.iter().any(|player| player.id == care.owner);
            if care.owner != 0 && !is_present {
                care.extra_days = care.extra_days.saturating_add(1);
            }
            if seed.dies_tonight(*care, world.date) {
                bereaved.push(care.owner);
                crop.care = None;
            }
        }
        for owner in bereaved {
            let cites = cite!("crops.saver-extends", "crops.indoors-immune");
            self.log(Level::Trace, cites, format!("Killing crop owned by {owner}"));
        }
    }

    pub(super) fn edit_crop(&mut self, edit: &CropEdit) -> Result<CropCare, Refusal> {
        let Place { location, tile } = &edit.at;
        let missing =
            || Refusal::other(format!("No SaverCrop entry at {location} ({},{})", tile.x, tile.y));
        let world = self.world.as_mut().ok_or_else(missing)?;
        let names: Vec<String> = (world.valley.objects.keys())
            .filter(|name| world.location_kind(name) == location)
            .cloned()
            .collect();
        let care = (world.valley.objects.iter_mut())
            .filter(|(name, _)| names.contains(name))
            .flat_map(|(_, objects)| objects)
            .filter(|object| object.tile == *tile)
            .find_map(|object| object.crop_mut()?.care.as_mut())
            .ok_or_else(missing)?;
        *care = CropCare {
            owner: edit.owner.unwrap_or(care.owner),
            planted: edit.planted.unwrap_or(care.planted),
            extra_days: edit.extra_days.unwrap_or(care.extra_days),
        };
        Ok(*care)
    }
}
