//! A farm's cabins, and where each strategy keeps them.

use std::collections::BTreeMap;
use std::ops::Deref;

use super::cabin::{Cabin, CabinRole, Contents};
use super::farmer::FarmerId;
use super::place::Tile;
use crate::settings::CabinStrategy;

/// The maps are the game's, so these stand in for them: seven places nearby, and seven apart.
const CABIN_PLACES: [Tile; 14] = [
    Tile::new(50, 14),
    Tile::new(43, 14),
    Tile::new(36, 14),
    Tile::new(50, 23),
    Tile::new(57, 23),
    Tile::new(64, 23),
    Tile::new(71, 23),
    Tile::new(8, 14),
    Tile::new(8, 28),
    Tile::new(8, 42),
    Tile::new(22, 54),
    Tile::new(50, 56),
    Tile::new(57, 44),
    Tile::new(68, 44),
];

/// Reads as a slice: lobby cabins included, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cabins {
    all: Vec<Cabin>,
    placed: BTreeMap<FarmerId, Tile>,
}

impl Deref for Cabins {
    type Target = [Cabin];

    fn deref(&self) -> &[Cabin] {
        &self.all
    }
}

impl Cabins {
    /// Where players see the stack.
    pub(crate) const STACK_POSITION: Tile = CABIN_PLACES[0];

    pub(super) fn new(all: Vec<Cabin>, placed: BTreeMap<FarmerId, Tile>) -> Self {
        Self { all, placed }
    }

    /// The cabins as an edited save has them. A placed cabin that was moved stays placed.
    pub fn edited(mut self, all: Vec<Cabin>) -> Self {
        for cabin in &all {
            let has_moved = self.named(&cabin.indoors).is_some_and(|was| was.tile != cabin.tile);
            if has_moved && let Some(owner) = cabin.owner {
                self.placed.entry(owner).and_modify(|tile| *tile = cabin.tile);
            }
        }
        Self { all, ..self }
    }

    /// Where players put their cabins with `!cabin`.
    pub fn placed(&self) -> &BTreeMap<FarmerId, Tile> {
        &self.placed
    }

    pub fn of(&self, owner: FarmerId) -> Option<&Cabin> {
        self.iter().find(|cabin| cabin.owner == Some(owner))
    }

    pub fn named(&self, indoors: &str) -> Option<&Cabin> {
        self.iter().find(|cabin| cabin.indoors == indoors)
    }

    pub(crate) fn with_role(&self, role: CabinRole) -> impl Iterator<Item = &Cabin> {
        self.iter().filter(move |cabin| cabin.role() == role)
    }

    pub(crate) fn is_home(&self, indoors: &str) -> bool {
        self.named(indoors).is_some_and(|cabin| cabin.role() == CabinRole::Player)
    }

    pub(crate) fn is_lobby(&self, indoors: &str) -> bool {
        self.named(indoors).is_some_and(|cabin| cabin.role() != CabinRole::Player)
    }

    /// Where the strategy puts the next cabin. None once the map's places are used up.
    pub(crate) fn next_tile(&self, strategy: CabinStrategy) -> Option<Tile> {
        match strategy {
            CabinStrategy::None => self.free_places().next(),
            CabinStrategy::CabinStack | CabinStrategy::FarmhouseStack => Some(Tile::HIDDEN_STACK),
        }
    }

    pub(crate) fn add(&mut self, cabin: Cabin) {
        self.all.push(cabin);
    }

    pub(crate) fn remove(&mut self, indoors: &str) -> Option<Cabin> {
        let cabin = self.named(indoors)?.clone();
        self.all.retain(|other| other.indoors != indoors);
        Some(cabin)
    }

    pub(crate) fn contents_mut(&mut self, indoors: &str) -> Option<&mut Contents> {
        Some(&mut self.all.iter_mut().find(|cabin| cabin.indoors == indoors)?.contents)
    }

    /// Gives the cabin's interior.
    pub(crate) fn hand_over(&mut self, from: FarmerId, to: FarmerId) -> Option<String> {
        let cabin = self.of_mut(from)?;
        cabin.owner = Some(to);
        Some(cabin.indoors.clone())
    }

    /// Gives `to` the `nth` cabin of those that `shared` owns, under a name of its own.
    pub(super) fn split_off(
        &mut self,
        shared: FarmerId,
        nth: usize,
        to: FarmerId,
    ) -> Option<String> {
        let cabin = self.all.iter_mut().filter(|cabin| cabin.owner == Some(shared)).nth(nth)?;
        cabin.owner = Some(to);
        cabin.indoors = format!("{}-{to:x}", cabin.indoors);
        Some(cabin.indoors.clone())
    }

    /// Moves a cabin by its player's wish, after which no strategy hides it.
    pub(crate) fn place(&mut self, owner: FarmerId, tile: Tile) {
        if let Some(cabin) = self.of_mut(owner) {
            cabin.tile = tile;
            self.placed.insert(owner, tile);
        }
    }

    pub(crate) fn forget_placement(&mut self, owner: FarmerId) {
        self.placed.remove(&owner);
    }

    /// Hides every cabin that its player did not place, and says how many moved.
    pub(crate) fn stack_unplaced(&mut self) -> usize {
        let mut moved = 0;
        for cabin in &mut self.all {
            let placed = cabin.owner.is_some_and(|id| self.placed.contains_key(&id));
            if cabin.role() == CabinRole::Player && !cabin.is_in_stack() && !placed {
                cabin.tile = Tile::HIDDEN_STACK;
                moved += 1;
            }
        }
        moved
    }

    /// Moves every hidden cabin onto the farm, or else none of them.
    pub(crate) fn unstack(&mut self) -> Result<Vec<Tile>, String> {
        let mut places: Vec<Tile> = self.free_places().collect();
        let hidden: Vec<&mut Cabin> =
            self.all.iter_mut().filter(|cabin| cabin.is_in_stack()).collect();
        if hidden.len() > places.len() {
            return Err(format!(
                "{} hidden cabin(s) but only {} designated position(s) available on this farm map.",
                hidden.len(),
                places.len()
            ));
        }
        places.truncate(hidden.len());
        for (cabin, place) in hidden.into_iter().zip(&places) {
            cabin.tile = *place;
        }
        Ok(places)
    }

    /// Undoes every `!cabin`.
    pub(crate) fn revert(&mut self, strategy: CabinStrategy) {
        let placed = std::mem::take(&mut self.placed);
        let stacks = strategy != CabinStrategy::None;
        for cabin in self.all.iter_mut().filter(|cabin| cabin.role() == CabinRole::Player) {
            if stacks || cabin.owner.is_some_and(|owner| placed.contains_key(&owner)) {
                cabin.tile = Tile::HIDDEN_STACK;
            }
        }
    }

    fn free_places(&self) -> impl Iterator<Item = Tile> {
        CABIN_PLACES.into_iter().filter(|tile| self.iter().all(|cabin| cabin.tile != *tile))
    }

    fn of_mut(&mut self, owner: FarmerId) -> Option<&mut Cabin> {
        self.all.iter_mut().find(|cabin| cabin.owner == Some(owner))
    }

    /// `!cabin reset`. Gives the reply.
    pub(crate) fn reset(&mut self, id: FarmerId, strategy: CabinStrategy) -> &'static str {
        self.placed.remove(&id);
        match self.of_mut(id) {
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
