//! Would the next start load this farm, as it is today?
//!
//! The advice rests on upstream's source. The game makes a save's folder anew when it saves, and
//! saves only at night. The mod writes the pointer only for a new farm or an import, and refuses to
//! import the loaded save, so a lost pointer has to be written by hand.

mod broken;
mod days;
mod writes;

use super::saves::{BACKUP, is_read_only};
use crate::gather::views::World;
use crate::gather::{Content, Deployment, Facts, Pointer, SaveLog};
use crate::judge::Restart::{DoesNotHelp, LosesData};
use crate::judge::{Judged, Verdict};
use crate::text::{Text, text};

/// A save, and the night around it, is over within this.
const MAX_SAVING_SECONDS: i64 = 120;
const SAVING: &str = "a save is under way";
const KEEP_RUNNING: &str = "Keep the server running: the farm is still whole in memory.";
const SLEEP: &str = "Have everybody sleep once, which writes a new save";
const POINT: &str = r#"Write {"SaveNameToLoad": "NAME"} to .smapi/mod-data/junimohost.server/junimohost.gameloader.json in the saves' volume"#;

struct Seen<'a> {
    facts: &'a Facts,
    deployment: &'a Deployment,
    log: SaveLog<'a>,
    /// The farm in memory, as it was before the save was read.
    world: Option<World>,
}

pub fn active_save(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let status = facts.status_samples().into_iter().next().filter(|(_, it)| it.is_online);
    let world = status.map(|(_, status)| status.world);
    let seen = Seen { facts, deployment, log: SaveLog::of(&deployment.server), world };

    if let Some(verdict) = seen.failed_write() {
        return Ok(verdict);
    }
    let Some(content) = &deployment.saves.content else { return seen.no_pointer() };
    if deployment.saves.has_other_loaded && seen.world.is_some() {
        return Ok(seen.other_farm());
    }
    match content {
        Content::Whole(farm) => seen.whole(farm),
        Content::Damaged(why) => seen.broken(text!("is damaged: it {why}", why)),
        Content::Missing => seen.broken("is missing".into()),
        Content::Json if !facts.is_fake() && seen.world.is_some() => {
            seen.broken("is damaged: it is not the game's XML".into())
        }
        Content::Json => seen.recovered().ok_or("a fake's save of format 1 is not opened".into()),
        Content::Unread(why) => {
            seen.recovered().ok_or(text!("the save was not opened: {why}", why).into())
        }
    }
}

/// A failure that a restart would make final. `steps` say how to prevent that.
fn at_risk(cause: impl Into<Text>, steps: Text) -> Verdict {
    let fix = text!(
        "{keep} {steps}. Then take a backup: {backup}",
        keep = KEEP_RUNNING,
        steps,
        backup = BACKUP
    );
    Verdict::fail(cause, fix, LosesData)
}

fn sleep_and_point() -> Text {
    text!(
        "{sleep}. {point}, where NAME is the save that the console's command saves marks as active",
        sleep = SLEEP,
        point = POINT
    )
}

impl Seen<'_> {
    fn no_pointer(&self) -> Judged {
        let cause = match self.deployment.pointer() {
            Pointer::Damaged => {
                "the pointer to the save is damaged: the next start would load no farm"
            }
            _ if self.deployment.layout.is_guessed => {
                return Err("it is not known where this image keeps its saves".into());
            }
            Pointer::Missing | Pointer::Cleared if self.world.is_none() => {
                return Err("no farm is loaded, and no save is named yet".into());
            }
            Pointer::Missing => {
                "the pointer to the save is gone: the next start would make a new farm"
            }
            Pointer::Cleared => {
                "the pointer to the save was cleared, as by settings newgame: the next start would make a new farm"
            }
            Pointer::Unread | Pointer::To(_) => {
                return Err("the pointer to the save could not be read".into());
            }
        };
        if self.world.is_none() {
            let fix = text!(
                "{point}, where NAME is your farm's folder in Saves. Then start the server again.",
                point = POINT
            );
            return Ok(Verdict::fail(cause, fix, DoesNotHelp));
        }
        Ok(at_risk(cause, sleep_and_point()))
    }

    fn other_farm(&self) -> Verdict {
        let cause = if self.deployment.saves.content == Some(Content::Missing) {
            "the pointer names a save that does not exist, and not the loaded one: the next start would make a new farm"
        } else {
            "the next start would load another farm than the one being played"
        };
        let steps = text!(
            "{keep}. If you meant to switch farms, restart after the night instead",
            keep = sleep_and_point()
        );
        at_risk(cause, steps)
    }
}
