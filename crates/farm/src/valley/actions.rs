//! What the test client can do in the world, besides walking, talking and sleeping.

use observations::cite;

use super::objects::{Object, ObjectKind};
use crate::link::Action;
use crate::{Answer, Farm, FarmerId, Place, Refusal, Tile};

impl Farm {
    pub(crate) fn act(&mut self, id: FarmerId, action: Action) -> Result<Answer, Refusal> {
        match action {
            Action::PlacePot { at, clear_obstacles } => self.place_pot(id, &at, clear_obstacles),
            Action::ClearArea { at, width, height } => self.clear_area(id, &at, width, height),
            Action::PlantCrop { at, item_id } => {
                let at = self.within_reach(id, &at)?;
                self.plant(&at, &item_id)
            }
            Action::LeaveFestival => self.ask_to_leave_festival(id),
            Action::EngageToNpc { npc, days_until_wedding } => {
                self.engage(id, &npc, days_until_wedding)
            }
        }
        .map(|()| Answer::Done)
    }

    fn place_pot(&mut self, id: FarmerId, at: &Place, replace: bool) -> Result<(), Refusal> {
        let at = self.within_reach(id, at)?;
        let world = self.loaded_mut()?;
        if !replace && world.has_object(&at.location, at.tile) {
            return Err(Refusal::other(format!("Tile ({},{}) is occupied", at.tile.x, at.tile.y)));
        }
        world.put_object(&at.location, Object { tile: at.tile, kind: ObjectKind::Pot(None) });
        Ok(())
    }

    fn clear_area(
        &mut self,
        id: FarmerId,
        corner: &Place,
        width: i32,
        height: i32,
    ) -> Result<(), Refusal> {
        let Place { location, tile: Tile { x, y } } = self.within_reach(id, corner)?;
        let (columns, rows) = (x..x.saturating_add(width), y..y.saturating_add(height));
        self.loaded_mut()?
            .take_objects(&location, |tile| columns.contains(&tile.x) && rows.contains(&tile.y));
        Ok(())
    }

    /// The client names a location by its kind, such as `Cabin`; this gives its unique name.
    fn within_reach(&mut self, id: FarmerId, at: &Place) -> Result<Place, Refusal> {
        self.cite(cite!("crops.placing"));
        let here = &self.farmer(id).ok_or(Refusal::NotReady)?.place.location;
        let kind = self.loaded()?.location_kind(here);
        if kind == at.location {
            Ok(Place::new(here, at.tile))
        } else {
            Err(Refusal::other(format!("Player is on '{kind}', not '{}'", at.location)))
        }
    }
}
