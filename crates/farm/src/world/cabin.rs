//! One cabin, and what a house holds.

use serde::{Deserialize, Serialize};

use super::farmer::FarmerId;
use super::place::Tile;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cabin {
    pub tile: Tile,
    /// The interior's unique name, `FarmHouse<guid>`.
    pub indoors: String,
    /// Lobby cabins have none.
    pub owner: Option<FarmerId>,
    pub contents: Contents,
}

/// What a house holds, as far as the API counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub objects: u32,
    pub furniture: u32,
    pub fridge_items: u32,
    pub pets: u32,
    pub cellar_objects: u32,
}

/// What the mod's `saves` command finds in a file from before 1.6. It looks only at buildings of
/// the type `Cabin`, so it misses each `Log Cabin`, and it looks for farmhands only inside them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OlderCabins {
    pub count: usize,
    pub names: Vec<String>,
}

/// The mod tells cabins apart by where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CabinRole {
    Player,
    SharedLobby,
    IndividualLobby,
    Editing,
}

impl Cabin {
    pub fn role(&self) -> CabinRole {
        match (self.tile.x, self.tile.y) {
            (-21, -21) => CabinRole::SharedLobby,
            (..=-121, -21) => CabinRole::Editing,
            (..-21, -21) => CabinRole::IndividualLobby,
            _ => CabinRole::Player,
        }
    }

    pub fn is_in_stack(&self) -> bool {
        self.tile == Tile::HIDDEN_STACK
    }
}

impl Contents {
    /// The gift box of parsnip seeds, and the furniture.
    pub(crate) const STARTER_FARMHOUSE: Self =
        Self { objects: 1, furniture: 9, fridge_items: 0, pets: 0, cellar_objects: 0 };
}
