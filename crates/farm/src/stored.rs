//! The saves on disk, and the names and ids that they have taken.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use observations::cite;

use crate::format::to_json;
use crate::{Farm, World};

/// Keeps a save's folder name within what file systems allow.
const MAX_SAVE_NAME_LETTERS: usize = 48;

fn save_name(farm_name: &str, game_id: u64) -> String {
    let letters = farm_name.chars().filter(|letter| letter.is_alphanumeric());
    format!("{}_{game_id}", letters.take(MAX_SAVE_NAME_LETTERS).collect::<String>())
}

impl Farm {
    pub(crate) fn find_saves(&mut self, saves: Vec<Arc<World>>, damage: BTreeMap<String, String>) {
        if !saves.is_empty() {
            self.avoid_ids_of(&saves);
        }
        self.saves = saves.into_iter().map(|world| (world.save_name.clone(), world)).collect();
        self.happenings.damaged_saves = damage.keys().cloned().collect();
        self.save_damage = damage;
    }

    /// An earlier run with the same seed may have made these saves, and would draw their ids again.
    fn avoid_ids_of(&mut self, saves: &[Arc<World>]) {
        if !self.repeats_ids {
            self.rng.mix(to_json(&saves).as_bytes());
        }
    }

    /// `FARM_ID`, with the first id from `game_id` on that no folder has.
    pub(crate) fn free_save_name(&mut self, farm: &str, game_id: u64) -> String {
        let name = save_name(farm, game_id);
        if self.repeats_ids || !self.has_save_folder(&name) {
            return name;
        }
        self.cite(cite!("farm.new-game-spares-saves"));
        let mut names = (1..).map(|step| save_name(farm, game_id.wrapping_add(step)));
        names.find(|name| !self.has_save_folder(name)).expect("the folders are finite")
    }

    /// Stores a save from elsewhere, as the one to load.
    pub(crate) fn adopt_save(&mut self, save: &World) -> World {
        let mut world = save.clone();
        if self.has_save_folder(&world.save_name) {
            world.save_name = self.free_save_name(&save.farm_name, save.game_id());
            world.odd_game_id = None;
        }
        self.avoid_ids_of(&[Arc::new(world.clone())]);
        self.store_save(world.clone());
        self.set_active_save(Some(world.save_name.clone()));
        world
    }
}

impl World {
    /// The game's `uniqueIDForThisGame`.
    pub fn game_id(&self) -> u64 {
        self.odd_game_id.or_else(|| self.id_in_save_name()).unwrap_or_default()
    }

    /// Gives the save its folder's name, which need not end with its id.
    pub fn file_under(&mut self, save_name: &str, game_id: u64) {
        save_name.clone_into(&mut self.save_name);
        self.odd_game_id = Some(game_id).filter(|id| Some(*id) != self.id_in_save_name());
    }

    /// Names the save after its farm and its id, as the game does.
    pub fn take_the_games_name(&mut self) {
        self.file_under(&save_name(&self.farm_name, self.game_id()), self.game_id());
    }

    fn id_in_save_name(&self) -> Option<u64> {
        self.save_name.rsplit('_').next()?.parse().ok()
    }

    /// Where farmers share an id, each later one gets a free id, and keeps the cabin next in line.
    pub fn renumber_twins(&mut self) {
        let mut taken: BTreeSet<_> = self.farmers().map(|farmer| farmer.id).collect();
        let mut seen = BTreeSet::from([self.host.id]);
        for farmhand in &mut self.farmhands {
            let shared = farmhand.id;
            if seen.insert(shared) {
                continue;
            }
            while !taken.insert(farmhand.id) {
                farmhand.id = farmhand.id.wrapping_add(1);
            }
            if self.ever_joined.contains(&shared) && farmhand.customized {
                self.ever_joined.insert(farmhand.id);
            }
            let mut cabins = self.cabins.iter_mut().filter(|cabin| cabin.owner == Some(shared));
            let Some(cabin) = cabins.nth(usize::from(shared != self.host.id)) else { continue };
            cabin.owner = Some(farmhand.id);
            cabin.indoors = format!("{}-{:x}", cabin.indoors, farmhand.id);
            farmhand.home.clone_from(&cabin.indoors);
            farmhand.last_sleep_location.clear();
            farmhand.wake_up_at_home();
        }
    }
}
