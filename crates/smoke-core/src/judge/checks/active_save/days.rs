//! A whole save, beside the farm that is being played.

use junimo_save_file::Date;

use super::{BACKUP, MAX_SAVING_SECONDS, SAVING, Seen, at_risk, is_read_only, sleep_and_point};
use crate::gather::views::World;
use crate::gather::{NotChecked, SavedFarm};
use crate::judge::{Judged, Verdict, span};
use crate::text::{Text, text};

impl Seen<'_> {
    pub(super) fn whole(&self, farm: &SavedFarm) -> Judged {
        let file = self.deployment.saves.active.as_ref().and_then(|it| it.as_ref().ok());
        let age = file.and_then(|file| self.facts.age(file.written?));
        if let Some(world) = &self.world {
            if !world.farm_name.is_empty() && world.farm_name != farm.name {
                return Ok(self.other_farm());
            }
            let today =
                world.date.saved().ok_or("the server gives no date to compare the save with")?;
            if let Some(verdict) = self.other_day(farm, world, today, age)? {
                return Ok(verdict);
            }
        }
        let (date, age) = (Text::own(farm.date), age.map_or("some time".into(), span));
        let pass =
            text!("the next start loads a whole save of {date}, written {age} ago", date, age);
        Ok(self.recovered().unwrap_or_else(|| Verdict::pass(pass)))
    }

    fn other_day(
        &self,
        farm: &SavedFarm,
        world: &World,
        today: Date,
        age: Option<i64>,
    ) -> Result<Option<Verdict>, NotChecked> {
        let behind = today.number() - farm.date.number();
        let is_recent = age.is_some_and(|age| age < MAX_SAVING_SECONDS);
        // The date turns before the save, which waits for the players to leave the night's summary.
        let may_be_night =
            world.day_transition_complete.map_or(world.time_of_day <= 600, |is_over| !is_over);
        // The evening stays in /status while the day changes, so the save may be a day ahead of it.
        if behind == 0 || behind == -1 || (behind == 1 && may_be_night) {
            return Ok(None);
        }
        let (saved, today) = (Text::own(farm.date), Text::own(today));
        if behind < 0 {
            if self.facts.status()?.world.date != world.date || self.deployment.saves.is_changing {
                return Err(SAVING.into());
            }
            let cause = text!(
                "the save is of {saved}, but the farm being played is only at {today}",
                saved,
                today
            );
            let fix = text!(
                "The next night will replace that save. If you want it, take a backup ({backup}), and restart before anybody sleeps.",
                backup = BACKUP
            );
            return Ok(Some(Verdict::warn(cause, fix)));
        }
        if is_recent && !self.log.has_seen_a_night() && !is_read_only(self.deployment) {
            // A console command can set the date, and then no save is due.
            return Err(text!("the farm is at {today} and its save at {saved}, but no night is known to have passed since the save was written", today, saved).into());
        }
        let cause = text!(
            "the save has stopped following the days: a restart would go back from {today} to {saved}",
            today,
            saved
        );
        let name = self.deployment.active_save().unwrap_or_default();
        if !name.ends_with(&format!("_{}", farm.id)) {
            let verdict = at_risk(cause, sleep_and_point());
            return Ok(Some(verdict.evidence([
                "the save's folder is not named after its id, so the game saves to another",
            ])));
        }
        Ok(Some(at_risk(cause, self.make_writable())))
    }
}
