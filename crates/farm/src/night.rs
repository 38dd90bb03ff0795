//! Going to bed, the night, and the save that ends it.

use std::sync::Arc;

use observations::cite;
use serde::{Deserialize, Serialize};

use crate::calendar::DAY_START;
use crate::{Event, Farm, Farmer, FarmerId, Level, Place, Tile, World};

const BED: Tile = Tile::new(9, 9);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SlowNight {
    takes_ms: u64,
    /// Set while a night is under way.
    ends_at_ms: Option<u64>,
}

impl Farmer {
    pub fn wake_up_at_home(&mut self) {
        self.place = Place::new(self.home.clone(), BED);
    }
}

impl Farm {
    pub(crate) fn go_to_bed(&mut self, id: FarmerId) {
        self.cite(cite!("farm.sleep-ends-day"));
        if let Some(player) = self.player_mut(id) {
            player.in_bed = player.authenticated;
        }
    }

    /// The host follows once everybody who counts is in bed.
    pub(crate) fn update_bedtime(&mut self) {
        let counted = || self.players.iter().filter(|player| !self.sits_out_the_night(player.id));
        let all_in_bed = counted().all(|player| player.in_bed) && counted().next().is_some();
        let at = self.bedtime_ms.unwrap_or(self.now_ms + u64::from(self.config.host_bedtime_ms));
        let is_held = self.saving || self.faults.stuck.is_some() || self.is_new_day();
        self.bedtime_ms = (all_in_bed && self.host_automation && !is_held).then_some(at);
    }

    pub(crate) fn host_goes_to_bed(&mut self) {
        let text = "Host is home, sleeping in place (FarmHouse)";
        self.log(Level::Info, cite!("farm.sleep-ends-day"), text);
        self.begin_night();
    }

    /// The game's `newDay`: everybody sleeps, and the morning has not come.
    pub fn is_new_day(&self) -> bool {
        self.morning_due().is_some()
    }

    pub(crate) fn morning_due(&self) -> Option<u64> {
        self.faults.slow_night?.ends_at_ms
    }

    pub(crate) fn set_night_length(&mut self, takes_ms: u64) {
        let ends_at_ms = self.morning_due().map(|_| self.now_ms.saturating_add(takes_ms));
        self.faults.slow_night = (takes_ms > 0).then_some(SlowNight { takes_ms, ends_at_ms });
        if takes_ms == 0 && ends_at_ms.is_some() {
            self.end_day();
        }
    }

    pub(crate) fn begin_night(&mut self) {
        self.log(Level::Trace, cite!("farm.saves-at-night"), "DayEnding");
        let Some(night) = &mut self.faults.slow_night else { return self.end_day() };
        night.ends_at_ms = Some(self.now_ms.saturating_add(night.takes_ms));
        self.bedtime_ms = None;
        self.cite(cite!("server.slow-night"));
    }

    /// Nobody is on the way to bed, or to the morning, any more.
    pub(crate) fn forget_night(&mut self) {
        self.bedtime_ms = None;
        if let Some(night) = &mut self.faults.slow_night {
            night.ends_at_ms = None;
        }
    }

    /// Those whom the ready checks of a night wait for: the host, and the players who take part.
    pub fn sleepers_required(&self) -> usize {
        1 + self.players.iter().filter(|player| !self.sits_out_the_night(player.id)).count()
    }

    pub(crate) fn end_day(&mut self) {
        self.forget_night();
        self.on_day_ending();
        let mut sleepers: Vec<FarmerId> = self.players.iter().map(|player| player.id).collect();
        sleepers.retain(|id| !self.sits_out_the_night(*id));
        let Some(world) = &mut self.world else { return };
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
        for player in &mut self.players {
            player.in_bed = false;
        }
        self.clock_elapsed_ms = 0;
        self.on_night();
        self.log(Level::Trace, cite!("farm.saves-at-night"), "Saving");
        self.save_now();
        self.on_day_started();
    }

    pub(crate) fn save_now(&mut self) {
        if let Some(world) = self.world.clone() {
            self.write_save(world, true);
        }
    }

    /// Puts a save on disk that the mod has copied or changed.
    pub(crate) fn store_save(&mut self, world: World) {
        self.write_save(world, false);
    }

    /// Of several nights in one command, only the last is written.
    fn write_save(&mut self, world: World, mut by_game: bool) {
        let (name, world) = (world.save_name.clone(), Arc::new(world));
        self.saves.insert(name.clone(), world.clone());
        if self.is_true_farm_set_aside() {
            return;
        }
        self.save_damage.remove(&name);
        self.happenings.damaged_saves.remove(&name);
        let is_earlier =
            |event: &Event| matches!(event, Event::Save { name: of, .. } if *of == name);
        if let Some(earlier) = self.outbox.events.iter().rposition(is_earlier) {
            let earlier = self.outbox.events.remove(earlier);
            by_game |= matches!(earlier, Event::Save { by_game: true, .. });
        }
        self.emit(Event::Save { name, world, by_game });
    }

    pub(crate) fn save_failed(&mut self, name: String, cause: &str, kept: Option<Arc<World>>) {
        let text = format!("An error occurred while saving '{name}': {cause}");
        self.log(Level::Error, cite!("farm.failed-save-keeps-last"), text);
        self.abandon_unwritten_swap(&name, kept.as_deref());
        match kept {
            Some(world) => self.saves.insert(name, world),
            None => self.saves.remove(&name),
        };
    }
}
