//! `--disposable`: a deployment of smoke's own, which it plays on and then removes.

mod clip;
mod containers;
mod images;
mod play;
mod rehearse;
mod settings;
mod steps;
mod sweep;

use std::time::Duration;

use clip::Clip;
use containers::Rig;
use steps::Steps;
use sweep::Owner;

use crate::judge::{Restart, Status, Verdict};
use crate::options::{Clips, Disposable, Screenshots};
use crate::reach::Budget;
use crate::reach::{Api, Host};
use crate::text::{Text, text};
use crate::visit::{Seen, Visit};

const CLEAN_UP_LIMIT: Duration = Duration::from_secs(60);

pub(crate) async fn run(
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

    let (mut steps, mut rig) = (Steps::new(wanted), Rig::new(visit, host, &owner));
    play_through(&mut rig, wanted, budget, &mut steps).await;
    let mut seen = match rig.found() {
        Some(found) if !budget.is_interrupted() => {
            crate::look::deployment(visit, host, &found, budget).await
        }
        _ => visit.nothing_seen(None),
    };
    seen.facts.lan |= wanted.steam_image.is_none();

    let mut extras = steps.finish();
    let has_failed = extras.checks.iter().any(|check| check.is(Status::Fail));
    if wanted.clips == Clips::Failure && !has_failed {
        extras.media.retain(|media| media.kind != crate::mask::MediaKind::Clip);
    }
    extras.checks.append(&mut seen.extras.checks);
    extras.media.append(&mut seen.extras.media);
    let clean_up = budget.for_clean_up(CLEAN_UP_LIMIT);
    let removed = clean_up.within(CLEAN_UP_LIMIT, sweep::own(&host.engine, &owner)).await;
    visit.emit("server_disposed", if removed.is_ok() { "cleaned up" } else { "clean-up failed" });
    let verdict = match removed {
        Ok(count) => {
            Verdict::pass(text!("removed its {count} containers, volumes and networks", count))
        }
        Err(failure) => Verdict::fail(
            text!(
                "clean-up failed: things named {name}-* may be left",
                name = Text::own(&owner.name)
            ),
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
    let backup = match &wanted.from {
        Some(path) => Some(steps.note("disposable-backup", rehearse::open(path))?),
        None => None,
    };
    let images =
        steps.note("disposable-images", images::provide(visit, host, wanted, budget).await)?;
    let started = play::start(rig, &images, wanted, backup.as_ref(), budget).await;
    let mut server = steps.note("disposable-start", started)?;
    if let Some(backup) = &backup {
        steps.note(
            "disposable-same-farm",
            rehearse::same_farm(rig, &server, backup, budget).await,
        )?;
    }
    if let Some(client) = &images.client {
        server = play_a_night(rig, server, client, wanted, budget, steps).await?;
    }
    play::wait_for_lobby(rig, &server, budget).await;
    Some(())
}

/// Gives the server's API after the restart.
async fn play_a_night(
    rig: &Rig<'_>,
    server: Api,
    client_image: &str,
    wanted: &Disposable,
    budget: &Budget,
    steps: &mut Steps,
) -> Option<Api> {
    let (visit, host) = (rig.visit, rig.host);
    let id = rig.found()?.server;
    let clip = match wanted.clips {
        Clips::None => None,
        _ => Some(budget.step(Clip::start(&host.engine, &id)).await),
    };
    let is_pictured = visit.shared.options.screenshots == Screenshots::All;
    let evening = async {
        let joined = play::join(rig, client_image, &server, budget).await;
        let client = steps.note("disposable-join", joined)?;
        if is_pictured {
            steps.extras.screenshot(&server, budget, "joined").await;
        }
        steps.note("disposable-night", play::night(rig, &client, &server, budget).await)
    };
    let morning = evening.await;
    if let Some(clip) = clip {
        match budget.within(CLEAN_UP_LIMIT, async { clip?.finish(&host.engine, &id).await }).await {
            Ok(clip) => steps.extras.media.push(clip),
            Err(failure) => steps.extras.add("clip", Err(format!("no video: {failure}").into())),
        }
    }
    steps.note("disposable-restart", play::restart(rig, &morning?, budget).await)
}
