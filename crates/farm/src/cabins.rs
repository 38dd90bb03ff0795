//! Cabins and the farmhand slots in them: building, replenishing and removing.

mod placement;
mod strategy;

use observations::cite;
use serde_json::json;

use crate::settings::CabinStrategy;
use crate::{
    Answer, Cabin, CabinRole, Contents, Farm, Farmer, FarmerId, Level, Refusal, Tile, Who, World,
    mask,
};

impl World {
    /// Builds a cabin around a farmhand, who gets it as a home.
    pub(crate) fn move_in(&mut self, mut farmhand: Farmer, tile: Tile, indoors: String) {
        // The gift box of seeds waits for the first player.
        let contents = Contents { objects: (!farmhand.customized).into(), ..Contents::default() };
        farmhand.home.clone_from(&indoors);
        farmhand.wake_up_at_home();
        self.cabins.push(Cabin { tile, indoors, owner: Some(farmhand.id), contents });
        self.farmhands.push(farmhand);
    }

    /// Where the strategy puts the next cabin. None once the map's places are used up.
    pub(crate) fn next_cabin_tile(&self) -> Option<Tile> {
        match self.cabin_strategy {
            CabinStrategy::None => self.free_cabin_places().next(),
            CabinStrategy::CabinStack | CabinStrategy::FarmhouseStack => Some(Tile::HIDDEN_STACK),
        }
    }
}

impl Farm {
    /// How many cabins a new player could take.
    pub fn free_cabins(&self) -> usize {
        let Some(world) = &self.world else { return 0 };
        let is_free = |owner: &Farmer| {
            !owner.customized && owner.user_id.is_empty() && self.player(owner.id).is_none()
        };
        let homes = world.cabins.iter().filter(|cabin| cabin.role() == CabinRole::Player);
        homes
            .filter(|cabin| cabin.owner.and_then(|id| world.farmer(id)).is_some_and(is_free))
            .count()
    }

    pub(crate) fn ensure_free_cabins(&mut self, wanted: usize) {
        let cites = cite!("cabins.one-kept-free");
        self.cite(cites);
        let missing = wanted.max(1).saturating_sub(self.free_cabins());
        if let Some(failed) = (1..=missing).find(|_| self.build_cabin().is_none()) {
            let text = format!("Cabin check: failed building cabin {failed}/{missing}");
            self.log(Level::Warn, cites, text);
        }
    }

    /// Builds a cabin with a free slot where the strategy puts it, and gives the slot's id.
    pub(crate) fn build_cabin(&mut self) -> Option<FarmerId> {
        let cites = cite!("cabins.strategies", "cabins.map-places");
        let Some(tile) = self.world.as_ref()?.next_cabin_tile() else {
            self.log(Level::Warn, cites, "No available designated cabin position on farm map");
            return None;
        };
        let (id, indoors) = (self.rng.number().cast_signed(), self.new_indoors_name());
        self.world.as_mut()?.move_in(Farmer { id, ..Farmer::default() }, tile, indoors);
        if tile == Tile::HIDDEN_STACK {
            self.cite(cite!("cabins.strategies"));
        } else {
            self.log(
                Level::Info,
                cites,
                format!("Built visible cabin at ({}, {})", tile.x, tile.y),
            );
        }
        Some(id)
    }

    /// Builds a cabin without a farmhand, such as a lobby, and gives its interior's name.
    pub(crate) fn add_cabin(&mut self, tile: Tile) -> String {
        let indoors = self.new_indoors_name();
        if let Some(world) = &mut self.world {
            let contents = Contents::default();
            world.cabins.push(Cabin { tile, indoors: indoors.clone(), owner: None, contents });
        }
        indoors
    }

    pub(crate) fn new_indoors_name(&mut self) -> String {
        format!("FarmHouse{}", self.rng.guid())
    }

    /// Removes a cabin, and its farmhand with it.
    pub(crate) fn destroy_cabin(&mut self, indoors: &str) {
        let Some(world) = &mut self.world else { return };
        let Some(cabin) = world.cabin_named(indoors).cloned() else { return };
        world.cabins.retain(|other| other.indoors != indoors);
        let owner = world.farmhands.extract_if(.., |hand| Some(hand.id) == cabin.owner).next();
        for farmhand in &mut world.farmhands {
            if farmhand.last_sleep_location == indoors {
                farmhand.last_sleep_location.clear();
            }
            if farmhand.place.location == indoors {
                farmhand.wake_up_at_home();
            }
        }
        let data = json!({
            "tileX": cabin.tile.x,
            "tileY": cabin.tile.y,
            "indoorsName": indoors,
            "ownerId": cabin.owner.unwrap_or(0),
            "ownerName": owner.map(|owner| owner.name).unwrap_or_default(),
        });
        self.diagnostic("cabin_destroyed", data);
    }

    pub(crate) fn delete_farmhand(&mut self, who: Who) -> Result<Answer, Refusal> {
        let cites = cite!("farmhands.delete");
        self.cite(cites);
        let world = self.loaded()?;
        if self.saving {
            return Err(Refusal::SaveInProgress);
        }
        let Some(farmhand) = world.farmhands.iter().find(|farmhand| who.matches(farmhand)) else {
            return Err(Refusal::FarmhandNotFound(who));
        };
        let (id, name) = (farmhand.id, farmhand.name.clone());
        if self.player(id).is_some() {
            return Err(Refusal::FarmhandOnline(who));
        }
        if let Some(indoors) = world.cabin_of(id).map(|cabin| cabin.indoors.clone()) {
            self.destroy_cabin(&indoors);
        }
        let world = self.loaded_mut()?;
        world.farmhands.retain(|farmhand| farmhand.id != id);
        world.ever_joined.remove(&id);
        world.placed_cabins.remove(&id);
        self.ensure_free_cabins(1);
        self.log(Level::Info, cites, format!("Deleted farmhand '{}' (ID: {id})", mask(&name)));
        Ok(Answer::Farmer { id, name })
    }
}
