//! `!cabin`: a player moves their cabin next to where they stand, or back into the stack.

use observations::cite;

use crate::settings::CabinStrategy;
use crate::state::Farm;
use crate::world::{FARM, FarmerId, Tile, World};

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

/// Gives the reply to the player. A move that works has none.
pub(crate) fn command(farm: &mut Farm, id: FarmerId, reset: bool) -> Option<String> {
    farm.cite(cite!("cabins.move-command"));
    let strategy = farm.world.as_ref()?.cabin_strategy;
    if strategy == CabinStrategy::FarmhouseStack {
        let text = "Can't move cabin. The host has chosen to keep all cabins in the farmhouse.";
        return Some(text.to_owned());
    }
    if reset {
        farm.cite(cite!("cabins.reset-command"));
        return Some(farm.world.as_mut()?.cabins.reset(id, strategy).to_owned());
    }
    move_cabin(farm, id).err()
}

fn move_cabin(farm: &mut Farm, id: FarmerId) -> Result<(), String> {
    let not_found = || "Can't move cabin. (Your cabin was not found, which should not happen.)";
    farm.cite(cite!("cabins.placement-check", "cabins.map-places"));
    let world = farm.world.as_ref().ok_or_else(not_found)?;
    let place = &world.farmer(id).ok_or_else(not_found)?.place;
    if place.location != FARM {
        return Err("Must be on Farm to move your cabin.".to_owned());
    }
    let now = Area::cabin(world.cabins.of(id).ok_or_else(not_found)?.tile);
    let corner = Tile::new(place.tile.x.saturating_add(1), place.tile.y);
    let mut new_ground = Area::cabin(corner).tiles().filter(|tile| !now.contains(*tile));
    if let Some(reason) = new_ground.find_map(|tile| obstacle_at(farm, world, tile)) {
        return Err(format!("Can't move cabin: {reason}."));
    }
    let world = farm.world.as_mut().ok_or_else(not_found)?;
    world.cabins.place(id, corner);
    Ok(())
}

fn obstacle_at(farm: &Farm, world: &World, tile: Tile) -> Option<&'static str> {
    let cabins = world.cabins.iter().map(|cabin| Area::cabin(cabin.tile));
    if farm.online().any(|other| other.place.location == FARM && other.place.tile == tile) {
        Some("another player is standing there")
    } else if !BUILDABLE.contains(tile) {
        Some("out of bounds")
    } else if cabins.chain(BUILDINGS).any(|building| building.contains(tile)) {
        Some("another building is in the way")
    } else {
        world.objects.is_taken(FARM, tile).then_some("blocked by terrain or object")
    }
}
