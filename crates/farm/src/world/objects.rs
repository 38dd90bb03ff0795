//! Objects that stand on tiles.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::crop::{Crop, OUTDOORS, Seed};
use super::farmer::FarmerId;
use super::place::{Place, Tile};
use crate::calendar::Date;

/// By the unique name of their location.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Objects(BTreeMap<String, Vec<Object>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Object {
    pub tile: Tile,
    pub kind: ObjectKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ObjectKind {
    Pot(Option<Crop>),
    Chest,
    Cask,
}

impl Objects {
    pub fn is_taken(&self, location: &str, tile: Tile) -> bool {
        self.0.get(location).is_some_and(|objects| objects.iter().any(|object| object.tile == tile))
    }

    pub(crate) fn put(&mut self, location: &str, object: Object) {
        self.0.entry(location.to_owned()).or_default().push(object);
    }

    /// Removes the objects on the chosen tiles, and says how many there were.
    pub(crate) fn take(&mut self, location: &str, is_chosen: impl Fn(Tile) -> bool) -> usize {
        let Some(objects) = self.0.get_mut(location) else { return 0 };
        objects.extract_if(.., |object| is_chosen(object.tile)).count()
    }

    pub(crate) fn move_all(&mut self, from: &str, to: &str) {
        let objects = self.0.remove(from).unwrap_or_default();
        self.0.entry(to.to_owned()).or_default().extend(objects);
    }

    /// Forgets the locations that are empty or no longer exist.
    pub(crate) fn retain(&mut self, exists: impl Fn(&str) -> bool) {
        self.0.retain(|location, objects| !objects.is_empty() && exists(location));
    }

    /// What grows in the pot that stands there.
    pub(crate) fn soil_mut(&mut self, at: &Place) -> Option<&mut Option<Crop>> {
        let object = self.0.get_mut(&at.location)?.iter_mut().find(|it| it.tile == at.tile)?;
        match &mut object.kind {
            ObjectKind::Pot(soil) => Some(soil),
            ObjectKind::Chest | ObjectKind::Cask => None,
        }
    }

    /// Each crop, with its location and tile.
    pub(crate) fn crops(&self) -> impl Iterator<Item = (&str, Tile, &Crop)> {
        self.0.iter().flat_map(|(location, objects)| {
            objects.iter().filter_map(move |object| match &object.kind {
                ObjectKind::Pot(Some(crop)) => Some((location.as_str(), object.tile, crop)),
                _ => None,
            })
        })
    }

    /// Runs the crop saver's night over the crops outdoors, and gives the owner of each that died.
    pub(crate) fn tend_crops(
        &mut self,
        today: Date,
        is_present: impl Fn(FarmerId) -> bool,
    ) -> Vec<FarmerId> {
        let outdoors = self.0.iter_mut().filter(|(name, _)| OUTDOORS.contains(&name.as_str()));
        let mut bereaved = Vec::new();
        for object in outdoors.flat_map(|(_, objects)| objects) {
            let ObjectKind::Pot(Some(crop)) = &mut object.kind else { continue };
            let (Some(care), Some(seed)) = (&mut crop.care, Seed::find(&crop.seed_id)) else {
                continue;
            };
            if care.owner != 0 && !is_present(care.owner) {
                care.extra_days = care.extra_days.saturating_add(1);
            }
            if seed.dies_tonight(*care, today) {
                bereaved.push(care.owner);
                crop.care = None;
            }
        }
        bereaved
    }
}
