//! The steps of a disposable run, and what the failure of each means.

use crate::extras::Extras;
use crate::judge::{CheckResult, Restart, Verdict};
use crate::options::Disposable;
use crate::reach::{Failure, FailureKind};
use crate::text::Text;

enum Needs {
    Nothing,
    Backup,
    Client,
}

/// Each step's id, when it is taken, what its failure means, and the fix.
const STEPS: [(&str, Needs, &str, &str); 7] = [
    (
        "disposable-backup",
        Needs::Backup,
        "the backup is damaged, or is none, so nothing was started",
        "Take an earlier zip. smoke verify tells which are whole.",
    ),
    (
        "disposable-images",
        Needs::Nothing,
        "an image is not to be had",
        "Build or pull it here first; smoke pulls nothing. See --server-image and --client-image.",
    ),
    (
        "disposable-start",
        Needs::Nothing,
        "the new server did not come up",
        "It needs the game's files: pass --game-volume, or --steam-image with an account of its own.",
    ),
    (
        "disposable-same-farm",
        Needs::Backup,
        "the farm that came up is not the one in the backup",
        "Do not deploy this image. Rehearse with the one that you run now, to see whether the backup is at fault.",
    ),
    (
        "disposable-join",
        Needs::Client,
        "the test client could not join",
        "Use a client and a server of one build.",
    ),
    ("disposable-night", Needs::Client, "the night did not end", "Do not deploy this image."),
    (
        "disposable-restart",
        Needs::Client,
        "the farm did not survive a restart",
        "Do not deploy this image.",
    ),
];

/// Collects the steps' results, in the order of [`STEPS`].
pub struct Steps {
    pub extras: Extras,
    left: Vec<&'static str>,
    last: Option<CheckResult>,
}

impl Steps {
    pub fn new(wanted: &Disposable) -> Self {
        let taken = STEPS.iter().filter(|(_, needs, ..)| match needs {
            Needs::Nothing => true,
            Needs::Backup => wanted.from.is_some(),
            Needs::Client => wanted.client_image.is_some(),
        });
        Self { extras: Extras::default(), left: taken.map(|(id, ..)| *id).collect(), last: None }
    }

    /// Gives the step's product, or `None` if the steps after it cannot run.
    pub fn note<T>(&mut self, id: &str, done: Result<(T, Text), Failure>) -> Option<T> {
        let (.., cause, fix) = STEPS.into_iter().find(|(step, ..)| *step == id)?;
        let (product, judged) = match done {
            Ok((product, seen)) => (Some(product), Ok(Verdict::pass(seen))),
            Err(failure) if failure.kind == FailureKind::Interrupted => {
                (None, Err(failure.detail.into()))
            }
            Err(failure) => {
                (None, Ok(Verdict::fail(cause, fix, Restart::DoesNotHelp).evidence([failure])))
            }
        };
        self.extras.add(id, judged);
        self.left.retain(|step| *step != id);
        self.last = self.extras.checks.last().cloned();
        product
    }

    pub fn finish(self) -> Extras {
        let Self { mut extras, left, last } = self;
        if let Some(last) = last {
            extras.checks.extend(left.into_iter().map(|id| CheckResult::held_up(id, &last)));
        }
        extras
    }
}
