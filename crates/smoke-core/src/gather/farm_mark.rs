//! What tells one farm from another between runs, with nothing private in it.

use serde::{Deserialize, Serialize};

use super::Facts;
use super::views::{Cabin, Cabins, Date, Farmhands};
use crate::salt::Salt;

/// What earlier runs saw of a deployment's farm.
#[derive(Debug, Default)]
pub enum Baseline {
    Known(FarmMark),
    Unreadable(String),
    /// Nothing, and this run will be remembered.
    First,
    #[default]
    NotKept,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FarmMark {
    /// A fingerprint of the farm's name and type.
    pub farm: String,
    /// A fingerprint of the save's name, which holds the game's unique number.
    pub save: Option<String>,
    pub date: Date,
    /// Fingerprints of the ids of the farmhands that somebody has created.
    pub farmhands: Vec<String>,
    /// Fingerprints of the owner and place of each cabin that stands in the open.
    #[serde(default)]
    pub cabins: Option<Vec<String>>,
}

impl FarmMark {
    /// Whether both are marks of one farm.
    pub fn is_of(&self, other: &Self) -> bool {
        let saves = self.save.as_ref().zip(other.save.as_ref());
        self.farm == other.farm && saves.is_none_or(|(one, other)| one == other)
    }

    pub fn cabins_no_longer_placed(&self, later: &Self) -> usize {
        let Some((before, now)) = self.cabins.as_ref().zip(later.cabins.as_ref()) else { return 0 };
        before.iter().filter(|cabin| !now.contains(cabin)).count()
    }

    /// A night, or a scene that may never end, can be ahead of the save.
    pub fn of(facts: &Facts, salt: &Salt) -> Option<Self> {
        let status = facts.status().ok().filter(|status| status.is_online)?;
        let world = Some(status.world).filter(|it| it.is_ready && !it.is_night_in_progress())?;
        let farmhands = facts.read::<Farmhands>("/farmhands").ok()?.farmhands;
        let created = farmhands.iter().filter(|farmhand| farmhand.is_customized);
        // A pointer that leads nowhere does not say which farm is loaded.
        let save = facts.deployment.as_ref().filter(|it| !matches!(it.saves.active, Some(Err(_))));
        let save = save.and_then(|deployment| deployment.active_save());
        let cabins = facts.read::<Cabins>("/cabins").ok().map(|all| {
            let placed = all.cabins.iter().filter(|it| it.is_assigned && !it.is_hidden);
            let mark = |it: &Cabin| format!("{} {} {}", it.owner_id, it.tile_x, it.tile_y);
            placed.map(|it| salt.fingerprint(&mark(it))).collect()
        });
        Some(Self {
            farm: salt.fingerprint(&format!("{}/{}", world.farm_name, world.farm_type_key)),
            save: save.map(|name| salt.fingerprint(&name)),
            // Only a season that the game has, so that no text of the server's is kept.
            date: Some(world.date).filter(|date| date.order().is_some())?,
            cabins,
            farmhands: created.map(|it| salt.fingerprint(&it.id.to_string())).collect(),
        })
    }
}
