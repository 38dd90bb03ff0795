//! Maps, and the tiles on them.

use serde::{Deserialize, Serialize};

pub const FARM: &str = "Farm";
pub const FARMHOUSE: &str = "FarmHouse";

pub(crate) const HOST_CELLAR: &str = "Cellar";
/// In front of the farmhouse.
pub const HOST_PARKING_TILE: Tile = Tile::new(64, 15);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// A map's name, or the unique name of a cabin's interior.
    pub location: String,
    pub tile: Tile,
}

impl Tile {
    pub const HIDDEN_STACK: Self = Self::new(-20, -20);
    pub const SHARED_LOBBY: Self = Self::new(-21, -21);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Place {
    pub fn new(location: impl Into<String>, tile: Tile) -> Self {
        Self { location: location.into(), tile }
    }
}
