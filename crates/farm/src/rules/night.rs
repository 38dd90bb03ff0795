//! Going to bed, the night, and the morning after it.

use observations::cite;

use super::homes::Occasion;
use super::{crops, homes, host, marriage, storage};
use crate::calendar::DAY_START;
use crate::outcome::Level;
use crate::parts::Festivals;
use crate::state::Farm;
use crate::world::FarmerId;

pub(crate) fn go_to_bed(farm: &mut Farm, id: FarmerId) {
    farm.cite(cite!("farm.sleep-ends-day"));
    farm.roster.go_to_bed(id);
}

/// The host follows once everybody who counts is in bed.
pub(crate) fn update_bedtime(farm: &mut Farm) {
    let are_all_in_bed =
        farm.participants().all(|player| player.in_bed) && farm.participants().next().is_some();
    let is_held =
        farm.saves.is_saving() || farm.faults.stuck().is_some() || farm.faults.is_night_held();
    if are_all_in_bed && farm.host.is_automated() && !is_held {
        farm.clock.plan_bedtime(farm.config.host_bedtime_ms);
    } else {
        farm.clock.cancel_bedtime();
    }
}

pub(crate) fn host_goes_to_bed(farm: &mut Farm) {
    let text = "Host is home, sleeping in place (FarmHouse)";
    farm.log(Level::Info, cite!("farm.sleep-ends-day"), text);
    begin(farm);
}

pub(crate) fn begin(farm: &mut Farm) {
    farm.log(Level::Trace, cite!("farm.saves-at-night"), "DayEnding");
    farm.faults.hold_night(farm.clock.now_ms());
    if !farm.faults.is_night_held() {
        return end_day(farm);
    }
    farm.clock.cancel_bedtime();
    farm.cite(cite!("server.slow-night", "server.slow-night-length"));
}

/// Nobody is on the way to bed, or to the morning, any more.
pub(crate) fn forget(farm: &mut Farm) {
    farm.clock.cancel_bedtime();
    farm.faults.release_night();
}

pub(crate) fn end_day(farm: &mut Farm) {
    forget(farm);
    crops::tend_overnight(farm);
    let mut sleepers: Vec<FarmerId> = farm.participants().map(|player| player.id).collect();
    let Some(world) = &mut farm.world else { return };
    world.date = world.date.next();
    world.time_of_day = DAY_START;
    sleepers.push(world.host.id);
    for id in sleepers {
        if let Some(farmer) = world.farmer_mut(id) {
            farmer.days_played = farmer.days_played.saturating_add(1);
            farmer.last_sleep_location.clone_from(&farmer.home);
            farmer.wake_up_at_home();
        }
    }
    world.villagers.wake_up(std::iter::once(&world.host).chain(&world.farmhands));
    world.separate_wallets ^= std::mem::take(&mut world.wallets_change_tonight);
    farm.roster.wake_everybody();
    farm.clock.restart_step();
    farm.festivals = Festivals::default();
    host::play_night_event(farm);
    farm.log(Level::Trace, cite!("farm.saves-at-night"), "Saving");
    storage::save_now(farm);
    start_day(farm);
}

/// After the night's save, and after each load.
pub(crate) fn start_day(farm: &mut Farm) {
    if let Some(world) = &mut farm.world {
        world.drop_objects_of_lost_cabins();
    }
    homes::heal(farm, Occasion::DayStarted);
    farm.festivals.post_place();
    marriage::hold_weddings(farm);
    host::park(farm);
}
