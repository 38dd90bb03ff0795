//! Moving a farmer, whether or not the player asked for it.

use crate::state::Farm;
use crate::world::{FarmerId, Place, Tile};

const CABIN_ENTRY: Tile = Tile::new(3, 11);

pub(crate) fn warp(farm: &mut Farm, id: FarmerId, to: Place) {
    if let Some(farmer) = farm.farmer_mut(id) {
        farmer.place = to;
    }
    farm.roster.get_up(id);
}

pub(crate) fn warp_home(farm: &mut Farm, id: FarmerId) {
    if let Some(cabin) = farm.world.as_ref().and_then(|world| world.cabins.of(id)) {
        warp(farm, id, Place::new(cabin.indoors.clone(), CABIN_ENTRY));
    }
}
