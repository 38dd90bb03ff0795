//! `--disposable`: a deployment of smoke's own, which it plays on and then removes.

mod clip;
mod containers;
mod images;
mod play;
mod sweep;

use std::time::Duration;

use clip::Clip;
use containers::Rig;
use sweep::Owner;

use super::Extras;
use crate::budget::Budget;
use crate::judge::{CheckResult, Restart, Status, Verdict};
use crate::options::{Clips, Disposable, Screenshots};
use crate::reach::{Failure, FailureKind, Host};
use crate::visit::{Seen, Visit};

const CLEAN_UP_LIMIT: Duration = Duration::from_secs(60);

/// Each step's id, what its failure means, and the fix.
const STEPS: [(&str, &str, &str); 5] = [
    (
        "disposable-images",
        "an image is not to be had",
        "Build or pull it here first; smoke pulls nothing. See --server-image and --client-image.",
    ),
    (
        "disposable-start",
        "the new server did not come up",
        "It needs the game's files: pass --game-volume, or --steam-image with an account of its own.",
    ),
    (
        "disposable-join",
        "the test client could not join",
        "Use a client and a server of one build.",
    ),
    ("disposable-night", "the night did not end", "Do not deploy this image."),
    ("disposable-restart", "the farm did not survive a restart", "Do not deploy this image."),
];

/// Collects the steps' results, in the order of [`STEPS`].
#[derive(Default)]
struct Steps(Extras);

impl Steps {
    /// Gives the step's product, or `None` if the steps after it cannot run.
    fn note<T>(&mut self, id: &str, done: Result<(T, String), Failure>) -> Option<T> {
        let (_, cause, fix) = STEPS.into_iter().find(|(step, ..)| *step == id)?;
        let (product, judged) = match done {
            Ok((product, seen)) => (Some(product), Ok(Verdict::pass(seen))),
            Err(failure) if failure.kind == FailureKind::Interrupted => {
                (None, Err(failure.detail.into()))
            }
            Err(failure) => {
                (None, Ok(Verdict::fail(cause, fix, Restart::DoesNotHelp).evidence([failure])))
            }
        };
        self.0.add(id, judged);
        product
    }

    fn finish(self) -> Extras {
        let Self(mut extras) = self;
        let is_step = |check: &&CheckResult| STEPS.iter().any(|(id, ..)| *id == check.id);
        let done: Vec<_> = extras.checks.iter().filter(is_step).cloned().collect();
        if let Some(last) = done.last() {
            let left = STEPS[done.len()..].iter();
            extras.checks.extend(left.map(|(id, ..)| CheckResult::held_up(id, last)));
        }
        extras
    }
}

pub(crate) async fn disposable(
    visit: &Visit<'_>,
    host: &Host,
    wanted: &Disposable,
    budget: &Budget,
) -> Seen {
    let owner = Owner::new(budget.left() + CLEAN_UP_LIMIT);
    let left_over = budget.within(CLEAN_UP_LIMIT, sweep::abandoned(&host.engine)).await;
    if let Ok(count @ 1..) = left_over {
        visit.emit("container_stopped", format!("removed {count} things that a crashed run left"));
    }

    let (mut steps, mut rig) = (Steps::default(), Rig::new(visit, host, &owner));
    play_through(&mut rig, wanted, budget, &mut steps).await;
    let mut seen = match rig.found() {
        Some(found) if !budget.is_interrupted() => visit.deployment(host, &found, budget).await,
        _ => visit.nothing_seen(None),
    };
    seen.facts.lan |= wanted.steam_image.is_none();

    let mut extras = steps.finish();
    let has_failed = extras.checks.iter().any(|check| check.is(Status::Fail));
    if wanted.clips == Clips::Failure && !has_failed {
        extras.media.retain(|media| media.kind != super::MediaKind::Clip);
    }
    extras.checks.append(&mut seen.extras.checks);
    extras.media.append(&mut seen.extras.media);
    let clean_up = budget.for_clean_up(CLEAN_UP_LIMIT);
    let removed = clean_up.within(CLEAN_UP_LIMIT, sweep::own(&host.engine, &owner)).await;
    visit.emit("server_disposed", if removed.is_ok() { "cleaned up" } else { "clean-up failed" });
    let verdict = match removed {
        Ok(count) => Verdict::pass(format!("removed its {count} containers, volumes and networks")),
        Err(failure) => Verdict::fail(
            format!("clean-up failed: things named {}-* may be left", owner.name),
            "The next run with --disposable removes them.",
            Restart::DoesNotHelp,
        )
        .evidence([failure]),
    };
    extras.add("disposable-clean-up", Ok(verdict));
    Seen { extras, ..seen }
}

async fn play_through(
    rig: &mut Rig<'_>,
    wanted: &Disposable,
    budget: &Budget,
    steps: &mut Steps,
) -> Option<()> {
    let (visit, host) = (rig.visit, rig.host);
    let images =
        steps.note("disposable-images", images::provide(visit, host, wanted, budget).await)?;
    let server = steps.note("disposable-start", play::start(rig, &images, wanted, budget).await)?;

    let id = rig.found()?.server;
    let clip = match wanted.clips {
        Clips::None => None,
        _ => Some(budget.step(Clip::start(&host.engine, &id)).await),
    };
    let is_pictured = visit.shared.options.screenshots == Screenshots::All;
    let evening = async {
        let joined = play::join(rig, &images.client, &server, budget).await;
        let client = steps.note("disposable-join", joined)?;
        if is_pictured {
            steps.0.screenshot(&server, budget, "joined").await;
        }
        steps.note("disposable-night", play::night(rig, &client, &server, budget).await)
    };
    let morning = evening.await;
    if let Some(clip) = clip {
        match budget.within(CLEAN_UP_LIMIT, async { clip?.finish(&host.engine, &id).await }).await {
            Ok(clip) => steps.0.media.push(clip),
            Err(failure) => steps.0.add("clip", Err(format!("no video: {failure}").into())),
        }
    }
    steps.note("disposable-restart", play::restart(rig, &morning?, budget).await)
}
