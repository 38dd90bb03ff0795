//! `--disposable`: deployments of smoke's own, which it plays on and then removes.

mod clip;
mod containers;
mod deployment;
mod game;
mod images;
mod kept;
mod pictures;
mod plan;
mod play;
mod rehearse;
mod session;
mod settings;
mod steps;
mod sweep;
mod vnc;

use futures_util::{StreamExt, stream};

use containers::Kit;
use deployment::{Ended, Part};
use plan::Maker;
use steps::Step;
use sweep::{CLEAN_UP_LIMIT, Owner, Removal};

use crate::extras::Extras;
use crate::judge::{CheckResult, Extra, Restart, Verdict};
use crate::mask::{MediaKind, Private};
use crate::options::{Clips, Disposable};
use crate::plays::Share;
use crate::reach::{Budget, Host};
use crate::text::{Text, text};
use crate::visit::{Seen, Visit};

/// A recording holds a connection to Docker, and a host that is reached by a command has seven.
const MAX_RECORDED_BY_COMMAND: usize = 2;

pub(crate) async fn run(
    visit: &Visit<'_>,
    host: &Host,
    wanted: &Disposable,
    budget: &Budget,
) -> Seen {
    let left_over = budget.within(CLEAN_UP_LIMIT, sweep::abandoned(&host.engine)).await;
    if let Ok(count @ 1..) = left_over {
        visit.emit("container_stopped", format!("removed {count} things that an earlier run left"));
    }
    let (share, mut extras) = (wanted.share_of(visit.target), Extras::default());
    let owner = Owner::new(budget.left() + CLEAN_UP_LIMIT);
    let maker = Maker { visit, host, owner: &owner };
    let ended = match prepare(maker, wanted, &mut extras, budget).await {
        Ok(kit) => play(maker, &kit, share, budget).await,
        Err(cause) => {
            skip_all(&mut extras, share, &cause);
            Vec::new()
        }
    };

    let (mut first, mut lacks) = (None, Vec::new());
    let mut removals = vec![sweep::own(host, &owner, budget).await];
    for mut one in ended {
        extras.append(one.extras);
        first = first.or(one.seen);
        lacks.append(&mut one.lacks);
        removals.extend(one.removal);
    }
    let mut seen = first.unwrap_or_else(|| visit.nothing_seen(None));
    extras.plays.sort_by_key(|it| it.play);
    extras.append(seen.extras);
    note_lacks(&mut extras, &lacks);
    let has_cleaned_up = removals.iter().all(|it| it.count.is_ok());
    visit.emit("server_disposed", if has_cleaned_up { "cleaned up" } else { "clean-up failed" });
    extras.add(Extra::DisposableCleanUp, Ok(clean_up_verdict(removals)));
    seen.extras = extras;
    seen
}

/// For a host that was not reached, so that its plays are missed in the report.
pub(crate) fn note_unplayed(visit: &Visit<'_>, wanted: &Disposable, extras: &mut Extras) {
    for &play in wanted.share_of(visit.target).deployments.iter().flatten() {
        extras.add_unplayed(
            play,
            CheckResult::new(&play.check(), Err("its host was not reached".into())),
        );
    }
}

fn skip_all(extras: &mut Extras, share: &Share, cause: &CheckResult) {
    for &play in share.deployments.iter().flatten() {
        extras.skip_play(play, cause);
    }
}

async fn prepare<'a>(
    maker: Maker<'_>,
    wanted: &'a Disposable,
    extras: &mut Extras,
    budget: &Budget,
) -> Result<Kit<'a>, Box<CheckResult>> {
    let Maker { visit, host, .. } = maker;
    for (name, value) in &wanted.steam_account {
        visit.shared.mask.learn_variable(name, value);
    }
    let open = |path| steps::note(extras, Step::Backup, rehearse::open(path), budget);
    let backup = wanted.from.as_deref().map(open).transpose()?;
    // A server that fails to come up tells no names, yet its log may hold them.
    for farmhand in backup.iter().flat_map(|it| &it.farm.farmhands) {
        visit.shared.mask.learn(Private::Name, &farmhand.name);
        visit.shared.mask.learn(Private::Id, &farmhand.id.to_string());
    }
    let provided = images::provide(visit, host, wanted, budget).await;
    let images = steps::note(extras, Step::Images, provided, budget)?;
    let mut game = wanted.game_volume.clone();
    if let Some(image) = images.steam.as_ref().filter(|_| game.is_none()) {
        let downloaded = game::download(&maker, image, wanted, budget).await;
        game = Some(steps::note(extras, Step::Download, downloaded, budget)?);
    }
    Ok(Kit { wanted, images, backup, game })
}

async fn play(maker: Maker<'_>, kit: &Kit<'_>, share: &Share, budget: &Budget) -> Vec<Ended> {
    let deployments = share.deployments.iter().enumerate().map(async |(index, plays)| {
        let owner = if kit.wanted.keeps_failed {
            Owner::outliving_the_run(budget.left() + kept::LIFETIME)
        } else {
            Owner::new(budget.left() + CLEAN_UP_LIMIT)
        };
        let is_first = index == 0;
        let part = Part { plays, is_first, has_sidecar: is_first && share.has_sidecar };
        Box::pin(deployment::run(Maker { owner: &owner, ..maker }, kit, part, budget)).await
    });
    let is_narrow = kit.wanted.clips != Clips::None && !maker.host.reaches_ports();
    let slots = if is_narrow { share.slots.min(MAX_RECORDED_BY_COMMAND) } else { share.slots };
    stream::iter(deployments).buffered(slots).collect().await
}

fn note_lacks(extras: &mut Extras, lacks: &[(MediaKind, Text)]) {
    let of = |wanted| lacks.iter().filter(move |it| it.0 == wanted).map(|(_, why)| why);
    if of(MediaKind::Screenshot).next().is_some() {
        let fix = "The game must answer /screenshot. --screenshots none leaves them out.";
        let verdict = Verdict::warn("a play lacks a screenshot", fix);
        extras.add(Extra::DisposableScreenshots, Ok(verdict.evidence(of(MediaKind::Screenshot))));
    }
    if let Some(why) = of(MediaKind::Clip).next() {
        extras.add(Extra::Clip, Err(text!("no video {why}", why).into()));
    }
}

fn clean_up_verdict(removals: Vec<Removal>) -> Verdict {
    let mut count = 0;
    for Removal { name, count: removed } in removals {
        match removed {
            Ok(removed) => count += removed,
            Err(failure) => {
                let name = Text::own(name);
                let cause = text!("clean-up failed: things named {name}-* may be left", name);
                let fix = "A later run with --disposable removes them.";
                return Verdict::fail(cause, fix, Restart::DoesNotHelp).evidence([failure]);
            }
        }
    }
    Verdict::pass(text!("removed its {count} containers, volumes and networks", count))
}
