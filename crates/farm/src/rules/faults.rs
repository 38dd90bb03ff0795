//! Turning faults on and off, and the restart that brings up less than was saved.

use super::{cabins, leaving, loading, new_game, night};
use crate::calendar::{DAY_START, Date};
use crate::fault::{Fault, OtherFarm};
use crate::parts::TrueFarm;
use crate::state::Farm;

pub(crate) fn set(farm: &mut Farm, fault: Fault) {
    let is_loss =
        matches!(fault, Fault::OtherFarm(_) | Fault::LostFarmhands(_) | Fault::CabinsReverted(_));
    let was_night = farm.faults.is_night_held();
    farm.faults.set(fault, farm.clock.now_ms());
    if is_loss {
        restore_true_farm(farm);
    } else if was_night && !farm.faults.is_night_held() {
        night::end_day(farm);
    }
}

fn restore_true_farm(farm: &mut Farm) {
    if !farm.faults.is_true_farm_set_aside() {
        return;
    }
    let was_loaded = farm.world.is_some();
    // Leaving can write a save, so it comes while writes are still held back.
    loading::unload(farm);
    let Some(true_farm) = farm.faults.take_true_farm() else { return };
    farm.saves.restore(true_farm.saves, true_farm.active_save);
    if was_loaded {
        farm.world = Some(true_farm.world);
        loading::start_hosting(farm);
    }
}

/// Takes effect once a world is loaded.
pub(crate) fn apply_loss(farm: &mut Farm) {
    let Some(loss) = farm.faults.pending_loss().cloned() else { return };
    leaving::drop_everybody(farm, "The host has closed the game");
    let Some(mut world) = farm.world.clone() else { return };
    let (saves, active_save) = (farm.saves.worlds().clone(), farm.saves.active().map(String::from));
    farm.faults.set_aside(TrueFarm { world: world.clone(), saves, active_save });
    loading::unload(farm);

    match loss.farm {
        Some(OtherFarm::New { name }) => {
            let mut plan = farm.settings.current().clone();
            plan.game.farm_name = name.or(plan.game.farm_name);
            world = new_game::blank_world(farm, &plan);
        }
        Some(OtherFarm::RolledBack { days }) => {
            world.date = Date::from_total_days(world.date.total_days().saturating_sub(days));
        }
        None => {}
    }
    world.time_of_day = DAY_START;
    if loss.cabins {
        world.cabins.revert(world.cabin_strategy);
    }
    let created = world.farmhands.iter().filter(|farmhand| farmhand.customized);
    let lost = created.take(loss.farmhands as usize);
    let homes: Vec<_> = lost.map(|farmhand| farmhand.home.clone()).collect();
    farm.world = Some(world);
    for home in homes {
        cabins::destroy(farm, &home);
    }
    new_game::open_new_farm(farm);
}
