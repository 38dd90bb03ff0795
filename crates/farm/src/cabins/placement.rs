//! `!cabin`: a player moves their cabin next to where they stand, or back into the stack.

use observations::cite;

use crate::settings::CabinStrategy;
use crate::{FARM, Farm, FarmerId, Tile, World};

#[derive(Clone, Copy)]
struct Area {
    corner: Tile,
    width: i32,
    height: i32,
}

const BUILDABLE: Area = Area { corner: Tile::new(3, 8), width: 74, height: 54 };
/// The farmhouse, the greenhouse and the shipping bin.
const BUILDINGS: [Area; 3] = [
    Area { corner: Tile::new(59, 12), width: 9, height: 5 },
    Area { corner: Tile::new(25, 10), width: 7, height: 6 },
    Area { corner: Tile::new(71, 14), width: 2, height: 1 },
];

impl Area {
    fn cabin(corner: Tile) -> Self {
        Self { corner, width: 5, height: 3 }
    }

    fn contains(self, tile: Tile) -> bool {
        (0..self.width).contains(&tile.x.saturating_sub(self.corner.x))
            && (0..self.height).contains(&tile.y.saturating_sub(self.corner.y))
    }

    fn tiles(self) -> impl Iterator<Item = Tile> {
        let Tile { x, y } = self.corner;
        (0..self.height).flat_map(move |down| {
            (0..self.width)
                .map(move |right| Tile::new(x.saturating_add(right), y.saturating_add(down)))
        })
    }
}

impl Farm {
    /// Gives the reply to the player. A move that works has none.
    pub(crate) fn cabin_command(&mut self, id: FarmerId, reset: bool) -> Option<String> {
        self.cite(cite!("cabins.move-command"));
        if self.world.as_ref()?.cabin_strategy == CabinStrategy::FarmhouseStack {
            let text = "Can't move cabin. The host has chosen to keep all cabins in the farmhouse.";
            return Some(text.to_owned());
        }
        if reset {
            self.cite(cite!("cabins.reset-command"));
            return Some(self.world.as_mut()?.reset_cabin(id).to_owned());
        }
        self.move_cabin(id).err()
    }

    fn move_cabin(&mut self, id: FarmerId) -> Result<(), String> {
        let not_found = || "Can't move cabin. (Your cabin was not found, which should not happen.)";
        self.cite(cite!("cabins.placement-check", "cabins.map-places"));
        let world = self.world.as_ref().ok_or_else(not_found)?;
        let place = &world.farmer(id).ok_or_else(not_found)?.place;
        if place.location != FARM {
            return Err("Must be on Farm to move your cabin.".to_owned());
        }
        let now = Area::cabin(world.cabin_of(id).ok_or_else(not_found)?.tile);
        let corner = Tile::new(place.tile.x.saturating_add(1), place.tile.y);
        let mut new_ground = Area::cabin(corner).tiles().filter(|tile| !now.contains(*tile));
        if let Some(reason) = new_ground.find_map(|tile| self.obstacle_at(world, tile)) {
            return Err(format!("Can't move cabin: {reason}."));
        }
        let world = self.world.as_mut().ok_or_else(not_found)?;
        world.cabin_of_mut(id).ok_or_else(not_found)?.tile = corner;
        world.placed_cabins.insert(id, corner);
        Ok(())
    }

    fn obstacle_at(&self, world: &World, tile: Tile) -> Option<&'static str> {
        let cabins = world.cabins.iter().map(|cabin| Area::cabin(cabin.tile));
        if self.online().any(|other| other.place.location == FARM && other.place.tile == tile) {
            Some("another player is standing there")
        } else if !BUILDABLE.contains(tile) {
            Some("out of bounds")
        } else if cabins.chain(BUILDINGS).any(|building| building.contains(tile)) {
            Some("another building is in the way")
        } else {
            self.is_tile_taken(tile).then_some("blocked by terrain or object")
        }
    }
}

impl World {
    fn reset_cabin(&mut self, id: FarmerId) -> &'static str {
        self.placed_cabins.remove(&id);
        let strategy = self.cabin_strategy;
        match self.cabin_of_mut(id) {
            None => "Can't reset cabin. (Your cabin was not found, which should not happen.)",
            Some(_) if strategy == CabinStrategy::None => {
                "Cabin placement reset. (Under this server's strategy your cabin stays where it is.)"
            }
            Some(cabin) if cabin.is_in_stack() => {
                "Nothing to reset — your cabin is already in the shared stack."
            }
            Some(cabin) => {
                cabin.tile = Tile::HIDDEN_STACK;
                "Cabin reset — it's back in the shared stack."
            }
        }
    }
}
