//! Writes that went wrong: one that just failed, and one whose damage the game has met.

use super::{BACKUP, MAX_SAVING_SECONDS, SLEEP, Seen, at_risk, is_read_only};
use crate::gather::Deployment;
use crate::judge::Restart::DoesNotHelp;
use crate::judge::{Verdict, span};
use crate::text::{Text, quote, text};

impl Seen<'_> {
    pub(super) fn failed_write(&self) -> Option<Verdict> {
        let evidence: Vec<Text> = match self.log.failed_write {
            Some(entry) => entry.exceptions().chain([entry.message()]).map(quote).collect(),
            None => vec![self.unfinished_write()?],
        };
        let cause =
            "the game failed to write the save: a restart would lose all since the last good one";
        let verdict = if self.deployment.server.is_running() && self.world.is_some() {
            at_risk(cause, self.make_writable())
        } else {
            let fix = text!(
                "Take a backup ({backup}). Make room on the disk, and see that the server may write to its Saves folder.",
                backup = BACKUP
            );
            Verdict::fail(cause, fix, DoesNotHelp)
        };
        Some(verdict.evidence(evidence))
    }

    /// One from before the start was cut off by a crash, and the game has gone on without it.
    fn unfinished_write(&self) -> Option<Text> {
        let Deployment { saves, server, .. } = self.deployment;
        let written = saves.temporary.as_ref()?.written;
        let main = saves.active.as_ref()?.as_ref().ok()?.written;
        let age = self.facts.age(written?)?;
        (written > main && written > server.started_at && age > MAX_SAVING_SECONDS)
            .then(|| text!("a save that began {age} ago never finished", age = span(age)))
    }

    pub(super) fn make_writable(&self) -> Text {
        let remedy = if is_read_only(self.deployment) {
            "The saves are mounted read-only, and the days since the last save are kept only if the mount can be made writable while the container runs"
        } else {
            "Make room on the disk, and see that the server may write to its Saves folder"
        };
        text!("{remedy}. {sleep}", remedy, sleep = SLEEP)
    }

    pub(super) fn recovered(&self) -> Option<Verdict> {
        let (entry, saves_before) = self.log.recovered?;
        let cause = "the save was damaged at the last load, and the game recovered an older copy: a day may be lost";
        let verdict = if self.log.saves > saves_before {
            Verdict::warn(
                cause,
                text!(
                    "It has saved since. Look for the cause, such as a full disk or a power cut, and take a backup: {backup}",
                    backup = BACKUP
                ),
            )
        } else {
            let fix = text!(
                "Keep the server running. If you have a backup of the lost day, restore it before anybody plays on. Otherwise have everybody sleep once, which writes a new save. Then take a backup: {backup}",
                backup = BACKUP
            );
            Verdict::fail(cause, fix, DoesNotHelp)
        };
        Some(verdict.evidence([quote(&entry.text)]))
    }
}
