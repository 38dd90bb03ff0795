//! What tells one farm from another between runs, with nothing private in it.

use serde::{Deserialize, Serialize};

use super::Facts;
use super::views::{Date, Farmhands};
use crate::redact::Redactor;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FarmMark {
    /// A fingerprint of the farm's name and type.
    pub farm: String,
    /// A fingerprint of the save's name, which holds the game's unique number.
    pub save: Option<String>,
    pub date: Date,
    /// Fingerprints of the ids of the farmhands that somebody has created.
    pub farmhands: Vec<String>,
}

impl FarmMark {
    /// From facts that are not yet masked. During a night the date is ahead of the save.
    pub(super) fn of(facts: &Facts, redactor: &Redactor) -> Option<Self> {
        let status = facts.status().ok().filter(|status| status.is_online)?;
        let world = Some(status.world).filter(|world| !world.is_night_in_progress())?;
        let farmhands = facts.read::<Farmhands>("/farmhands").ok()?.farmhands;
        let created = farmhands.iter().filter(|farmhand| farmhand.is_customized);
        let save = facts.deployment.as_ref().and_then(|deployment| deployment.active_save());
        Some(Self {
            farm: redactor.fingerprint(&format!("{}/{}", world.farm_name, world.farm_type_key)),
            save: save.map(|name| redactor.fingerprint(&name)),
            date: world.date,
            farmhands: created.map(|it| redactor.fingerprint(&it.id.to_string())).collect(),
        })
    }
}
