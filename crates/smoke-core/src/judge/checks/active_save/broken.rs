//! A save that is damaged or missing, told from one in progress and from one not yet due.

use junimo_save_file::Slot;

use super::{BACKUP, MAX_SAVING_SECONDS, SAVING, SLEEP, Seen, at_risk, sleep_and_point};
use crate::gather::Content;
use crate::gather::views::{Farmhands, World};
use crate::judge::Restart::DoesNotHelp;
use crate::judge::{Judged, Verdict};
use crate::text::{Text, text};

impl Seen<'_> {
    /// The main file would not load. `how` reads on from "the save".
    pub(super) fn broken(&self, how: Text) -> Judged {
        let saves = &self.deployment.saves;
        if self.is_saving() {
            return Err(SAVING.into());
        }
        if saves.content == Some(Content::Missing)
            && saves.fallback.is_none()
            && self.is_unsaved_new_farm()
        {
            return Err("the farm is new, and has no save yet".into());
        }
        let cause = match &saves.fallback {
            Some((slot, Content::Whole(farm))) => {
                let file = if *slot == Slot::Old { "_old" } else { "temporary" };
                let date = Text::own(farm.date);
                text!(
                    "the save {how}; the next start would fall back to its {file} file, of {date}",
                    how,
                    file,
                    date
                )
            }
            Some(_) => text!("the save {how}", how),
            None if saves.has_folder => {
                text!("the save {how}, and has no whole _old file: no start can load the farm", how)
            }
            None => "the save to load does not exist: the next start would make a new farm".into(),
        };
        if self.world.is_none() {
            let fix = text!(
                "Keep what is left ({backup}), then restore your newest good backup. SMAPI's own are in /data/game/save-backups, and smoke verify tells which are whole.",
                backup = BACKUP
            );
            return Ok(Verdict::fail(cause, fix, DoesNotHelp));
        }
        let is_the_loaded_one = self.log.name.map(str::to_owned) == self.deployment.active_save();
        let steps =
            if is_the_loaded_one || saves.has_folder { SLEEP.into() } else { sleep_and_point() };
        Ok(at_risk(cause, steps))
    }

    /// The game renames a finished file into place, so a healthy save shows only for a moment. But
    /// whatever lies there is about to be replaced.
    fn is_saving(&self) -> bool {
        let saves = &self.deployment.saves;
        let is_recent = |age| age < MAX_SAVING_SECONDS;
        let temporary = saves.temporary.as_ref().and_then(|it| self.facts.age(it.written?));
        let is_night = self.world.as_ref().is_some_and(World::is_night_in_progress)
            && is_recent(self.facts.lasted(World::is_night_in_progress));
        let is_held = self.facts.is_snapshot_held_by_the_night()
            && self.facts.status_age().is_some_and(is_recent);
        let is_writing = self.deployment.server.is_running() && temporary.is_some_and(is_recent);
        saves.is_changing || is_writing || is_night || is_held
    }

    /// The pointer is written before the first save. Nobody has anything to lose by then.
    fn is_unsaved_new_farm(&self) -> bool {
        let Some(world) = &self.world else {
            let is_making_one = self.log.is_new || !self.deployment.saves.has_folder;
            return self.deployment.server.is_running() && is_making_one;
        };
        let is_first_day = world.date.saved().is_some_and(|date| date.number() <= 1);
        let farmhands = self.facts.read::<Farmhands>("/farmhands");
        let is_played = farmhands.is_ok_and(|all| all.farmhands.iter().any(|it| it.is_customized));
        let was_loaded = self.log.name.is_some() && !self.log.is_new;
        let is_pointed_at =
            self.log.name.is_none_or(|name| Some(name) == self.deployment.active_save().as_deref());
        is_first_day && is_pointed_at && !was_loaded && !(is_played && self.log.saves > 0)
    }
}
