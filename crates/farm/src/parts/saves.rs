//! The saves on disk, as the game last saw or wrote them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::save::DAMAGED_SAVE_CAUSE;
use crate::settings::CabinStrategy;
use crate::world::World;

#[derive(Clone, Debug, Default)]
pub struct Saves {
    worlds: BTreeMap<String, Arc<World>>,
    active: Option<String>,
    damage: BTreeMap<String, String>,
    damaged: BTreeSet<String>,
    is_saving: bool,
    finalized_imports: u32,
    loaded_strategy: CabinStrategy,
}

impl Saves {
    /// What loads from each folder, be it by a fallback.
    pub fn worlds(&self) -> &BTreeMap<String, Arc<World>> {
        &self.worlds
    }

    /// The save that the next load takes.
    pub fn active(&self) -> Option<&str> {
        self.active.as_deref()
    }

    /// Why a folder's main file cannot be read, where the disk has been asked.
    pub fn damage(&self) -> &BTreeMap<String, String> {
        &self.damage
    }

    /// The folders whose main file cannot be read, with those that a test route has just spoilt.
    pub fn damaged(&self) -> &BTreeSet<String> {
        &self.damaged
    }

    /// A save is under way, so the game is not ready.
    pub fn is_saving(&self) -> bool {
        self.is_saving
    }

    /// `saveImportFinalizeCount`.
    pub fn finalized_imports(&self) -> u32 {
        self.finalized_imports
    }

    /// The strategy that the loaded save had, before the settings were applied to it.
    pub(crate) fn loaded_strategy(&self) -> CabinStrategy {
        self.loaded_strategy
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Arc<World>> {
        self.worlds.get(name)
    }

    pub(crate) fn folders(&self) -> BTreeSet<String> {
        self.worlds.keys().chain(&self.damaged).cloned().collect()
    }

    pub(crate) fn has_folder(&self, name: &str) -> bool {
        self.worlds.contains_key(name) || self.damaged.contains(name)
    }

    /// The mod asks only whether the folder exists.
    pub(crate) fn active_folder(&self) -> Option<String> {
        self.active.clone().filter(|name| self.has_folder(name))
    }

    /// The mod reads a save's main file, and knows nothing of the game's fallback.
    pub(crate) fn main_file(&self, name: &str) -> Result<&World, &str> {
        match (self.damage.get(name), self.worlds.get(name)) {
            (Some(cause), _) => Err(cause),
            (None, Some(save)) => Ok(save),
            (None, None) => Err(DAMAGED_SAVE_CAUSE),
        }
    }

    pub(crate) fn scan(&mut self, worlds: Vec<Arc<World>>, damage: BTreeMap<String, String>) {
        self.worlds = worlds.into_iter().map(|world| (world.save_name.clone(), world)).collect();
        self.damaged = damage.keys().cloned().collect();
        self.damage = damage;
    }

    /// `None` leaves the folder without a world.
    pub(crate) fn set(&mut self, name: String, world: Option<Arc<World>>) {
        match world {
            Some(world) => self.worlds.insert(name, world),
            None => self.worlds.remove(&name),
        };
    }

    pub(crate) fn restore(&mut self, worlds: BTreeMap<String, Arc<World>>, active: Option<String>) {
        (self.worlds, self.active) = (worlds, active);
    }

    pub(crate) fn activate(&mut self, name: Option<String>) {
        self.active = name;
    }

    pub(crate) fn spoil(&mut self, name: String) {
        self.damaged.insert(name);
    }

    pub(crate) fn repair(&mut self, name: &str) {
        self.damage.remove(name);
        self.damaged.remove(name);
    }

    pub(crate) fn set_saving(&mut self, is_saving: bool) {
        self.is_saving = is_saving;
    }

    pub(crate) fn count_finalized_import(&mut self) {
        self.finalized_imports += 1;
    }

    pub(crate) fn note_loaded(&mut self, strategy: CabinStrategy) {
        self.loaded_strategy = strategy;
    }
}
