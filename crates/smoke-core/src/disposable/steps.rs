//! The steps of a disposable run, and what the failure of each means.

use crate::extras::Extras;
use crate::judge::{CheckResult, Extra, Judged, Restart, Verdict};
use crate::plays::Play;
use crate::reach::{Budget, Failure};
use crate::text::Text;

pub const DO_NOT_DEPLOY: &str = "Do not deploy this image.";
pub const INTERRUPTED: &str = "the run was interrupted";
const MORE_TIME: &str = "If this host is only slow, give it a longer --timeout.";

#[derive(Clone, Copy)]
pub enum Step {
    Backup,
    Images,
    Download,
    SameFarm,
    Play(Play),
}

impl Step {
    pub fn check(self) -> String {
        match self {
            Self::Backup => Extra::DisposableBackup.id(),
            Self::Images => Extra::DisposableImages.id(),
            Self::Download => Extra::DisposableDownload.id(),
            Self::SameFarm => Extra::DisposableSameFarm.id(),
            Self::Play(play) => play.check(),
        }
    }

    fn cause_and_fix(self) -> (&'static str, &'static str) {
        match self {
            Self::Backup => (
                "the backup is damaged, or is none, so nothing was started",
                "Take an earlier zip. smoke verify tells which are whole.",
            ),
            Self::Images => (
                "an image is not to be had",
                "Build or pull it here first; smoke pulls nothing. See --server-image and --client-image.",
            ),
            Self::Download => (
                "the sidecar did not download the game",
                "Check the account in SMOKE_STEAM_*, or pass --game-volume.",
            ),
            Self::SameFarm => (
                "the farm that came up is not the one in the backup",
                "Do not deploy this image. Rehearse with the one that you run now, to see whether the backup is at fault.",
            ),
            Self::Play(Play::Boot) => (
                "the new server did not come up",
                "It needs the game's files: pass --game-volume, or --steam-image with an account of its own. If it had them, see its log in the run folder.",
            ),
            Self::Play(Play::Join) => {
                ("the test client could not join", "Use a client and a server of one build.")
            }
            Self::Play(Play::Chat) => ("the chat does not work", DO_NOT_DEPLOY),
            Self::Play(Play::Night) => ("the night did not end", DO_NOT_DEPLOY),
            Self::Play(Play::Restart) => ("the farm did not survive a restart", DO_NOT_DEPLOY),
            Self::Play(Play::PasswordLobby) => ("the password lobby does not work", DO_NOT_DEPLOY),
        }
    }
}

pub fn judge(step: Step, done: Result<Text, Failure>, budget: &Budget) -> Judged {
    let (cause, fix) = step.cause_and_fix();
    match done {
        Ok(seen) => Ok(Verdict::pass(seen)),
        Err(_) if budget.is_interrupted() => Err(INTERRUPTED.into()),
        Err(failure) => {
            let fix = if budget.left().is_zero() { MORE_TIME } else { fix };
            Ok(Verdict::fail(cause, fix, Restart::DoesNotHelp).evidence([failure]))
        }
    }
}

/// A play that there was no time for fails, or the run would pass without it.
pub fn not_begun(budget: &Budget) -> Judged {
    if budget.is_interrupted() {
        return Err(INTERRUPTED.into());
    }
    Ok(Verdict::fail("--timeout ran out before this play began", MORE_TIME, Restart::DoesNotHelp))
}

/// Adds the step's result to `extras`. Gives its product, or the result that says why there is none.
pub fn note<T>(
    extras: &mut Extras,
    step: Step,
    done: Result<(T, Text), Failure>,
    budget: &Budget,
) -> Result<T, Box<CheckResult>> {
    let seen = done.as_ref().map(|(_, seen)| seen.clone()).map_err(Failure::clone);
    let result = CheckResult::new(&step.check(), judge(step, seen, budget));
    extras.checks.push(result.clone());
    done.map(|(product, _)| product).map_err(|_| result.into())
}
