//! A restart that brings up less than was saved. The true farm is set aside, and comes back whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::calendar::DAY_START;
use crate::settings::CabinStrategy;
use crate::{CabinRole, Date, Farm, Tile, World};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OtherFarm {
    /// Without a name it takes the one in the settings, as after a lost volume.
    New {
        name: Option<String>,
    },
    RolledBack {
        days: u32,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Loss {
    pub farm: Option<OtherFarm>,
    pub farmhands: u32,
    pub cabins: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TrueFarm {
    world: World,
    saves: BTreeMap<String, Arc<World>>,
    active_save: Option<String>,
}

impl Farm {
    /// While this holds, saves stay in memory.
    pub fn is_true_farm_set_aside(&self) -> bool {
        self.faults.set_aside.is_some()
    }

    pub(super) fn change_loss(&mut self, change: impl FnOnce(&mut Loss)) {
        change(&mut self.faults.loss);
        if !self.is_true_farm_set_aside() {
            return;
        }
        let was_loaded = self.world.is_some();
        // Leaving can write a save, so it comes while writes are still held back.
        self.unload();
        let Some(true_farm) = self.faults.set_aside.take() else { return };
        (self.saves, self.active_save) = (true_farm.saves, true_farm.active_save);
        if was_loaded {
            self.world = Some(true_farm.world);
            self.start_hosting();
        }
    }

    /// Takes effect once a world is loaded.
    pub(crate) fn suffer_loss(&mut self) {
        if self.faults.loss == Loss::default() || self.is_true_farm_set_aside() {
            return;
        }
        self.drop_everybody("The host has closed the game");
        let Some(mut world) = self.world.clone() else { return };
        let (saves, active_save) = (self.saves.clone(), self.active_save.clone());
        self.faults.set_aside =
            Some(Box::new(TrueFarm { world: world.clone(), saves, active_save }));
        self.unload();
        let loss = self.faults.loss.clone();
        match loss.farm {
            Some(OtherFarm::New { name }) => {
                let mut plan = self.settings.clone();
                plan.game.farm_name = name.unwrap_or(plan.game.farm_name);
                world = self.blank_world(&plan);
            }
            Some(OtherFarm::RolledBack { days }) => {
                world.date = Date::from_total_days(world.date.total_days().saturating_sub(days));
            }
            None => {}
        }
        world.time_of_day = DAY_START;
        if loss.cabins {
            world.revert_cabins();
        }
        let created = world.farmhands.iter().filter(|farmhand| farmhand.customized);
        let lost = created.take(loss.farmhands as usize);
        let homes: Vec<_> = lost.map(|farmhand| farmhand.home.clone()).collect();
        self.world = Some(world);
        for home in homes {
            self.destroy_cabin(&home);
        }
        self.open_new_farm();
    }
}

impl World {
    fn revert_cabins(&mut self) {
        let placed = std::mem::take(&mut self.placed_cabins);
        let stacks = self.cabin_strategy != CabinStrategy::None;
        for cabin in self.cabins.iter_mut().filter(|cabin| cabin.role() == CabinRole::Player) {
            if stacks || cabin.owner.is_some_and(|owner| placed.contains_key(&owner)) {
                cabin.tile = Tile::HIDDEN_STACK;
            }
        }
    }
}
