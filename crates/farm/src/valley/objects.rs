//! Objects that stand on tiles, and the counts of them that houses keep.

use serde::{Deserialize, Serialize};

use super::Crop;
use crate::{FARMHOUSE, Farm, Tile, World};

pub(super) const HOST_CELLAR: &str = "Cellar";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Object {
    pub tile: Tile,
    pub kind: ObjectKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ObjectKind {
    Pot(Option<Crop>),
    Chest,
    Cask,
}

impl World {
    pub fn has_object(&self, location: &str, tile: Tile) -> bool {
        let objects = self.valley.objects.get(location);
        objects.is_some_and(|objects| objects.iter().any(|object| object.tile == tile))
    }

    /// The game's `Name` of a location, which all cabins share.
    pub(super) fn location_kind<'a>(&self, location: &'a str) -> &'a str {
        if self.cabin_named(location).is_some() { "Cabin" } else { location }
    }

    /// Replaces whatever stood on the tile.
    pub(super) fn put_object(&mut self, location: &str, object: Object) {
        self.take_objects(location, |tile| tile == object.tile);
        self.valley.objects.entry(location.to_owned()).or_default().push(object);
        if let Some(count) = self.object_count_mut(location) {
            *count = count.saturating_add(1);
        }
    }

    pub(super) fn take_objects(
        &mut self,
        location: &str,
        is_wanted: impl Fn(Tile) -> bool,
    ) -> Vec<Object> {
        let Some(objects) = self.valley.objects.get_mut(location) else { return Vec::new() };
        let taken: Vec<_> = objects.extract_if(.., |object| is_wanted(object.tile)).collect();
        if let Some(count) = self.object_count_mut(location) {
            *count = count.saturating_sub(taken.len() as u32);
        }
        taken
    }

    fn object_count_mut(&mut self, location: &str) -> Option<&mut u32> {
        match location {
            FARMHOUSE => Some(&mut self.farmhouse.objects),
            HOST_CELLAR => Some(&mut self.farmhouse.cellar_objects),
            _ => {
                let cabin = self.cabins.iter_mut().find(|cabin| cabin.indoors == location)?;
                Some(&mut cabin.contents.objects)
            }
        }
    }

    /// The name is that of a cabin's interior, but the cabin has been torn down.
    pub(super) fn is_lost_cabin(&self, location: &str) -> bool {
        location != FARMHOUSE
            && location.starts_with(FARMHOUSE)
            && self.cabin_named(location).is_none()
    }
}

impl Farm {
    pub(super) fn drop_objects_of_lost_cabins(&mut self) {
        let Some(world) = &mut self.world else { return };
        let mut objects = std::mem::take(&mut world.valley.objects);
        objects.retain(|location, objects| !objects.is_empty() && !world.is_lost_cabin(location));
        world.valley.objects = objects;
    }
}
