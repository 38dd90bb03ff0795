//! The life of one disposable deployment: its plays, the checks on it, and its end.

use super::containers::{Kit, Rig};
use super::plan::Maker;
use super::play::{Stage, wait_for_invite_code};
use super::session::Session;
use super::steps::{self, Step};
use super::sweep::{self, CLEAN_UP_LIMIT, Removal};
use super::{kept, rehearse, vnc};
use crate::extras::Extras;
use crate::judge::{self, Extra, Status};
use crate::mask::MediaKind;
use crate::plays::Play;
use crate::reach::{Budget, Failure};
use crate::text::Text;
use crate::visit::Seen;

/// What a deployment is there for.
pub struct Part<'a> {
    pub plays: &'a [Play],
    /// Whether it also gets the checks that a host has once.
    pub is_first: bool,
    pub has_sidecar: bool,
}

pub struct Ended {
    pub extras: Extras,
    /// What the usual checks are to judge.
    pub seen: Option<Seen>,
    pub lacks: Vec<(MediaKind, Text)>,
    /// `None` if it was kept.
    pub removal: Option<Removal>,
}

pub async fn run(maker: Maker<'_>, kit: &Kit<'_>, part: Part<'_>, budget: &Budget) -> Ended {
    let mut rig = Rig::new(maker, kit);
    rig.has_sidecar = part.has_sidecar && kit.images.steam.is_some();
    rig.has_lobby = part.plays.contains(&Play::PasswordLobby);
    let login = async { Ok::<_, Failure>(maker.visit.shared.steam_login.lock().await) };
    let _login =
        if rig.has_sidecar { budget.within(budget.left(), login).await.ok() } else { None };

    let mut session = Session::new(&rig, budget);
    let after_boot = async |stage: &Stage, extras: &mut Extras| {
        if let Some(server) = stage.server.as_ref().filter(|_| part.is_first) {
            if let Some(backup) = &kit.backup {
                let done = rehearse::same_farm(&rig, server, backup, budget).await;
                steps::note(extras, Step::SameFarm, done, budget).ok();
            }
            extras.add(Extra::DisposableVnc, vnc::check(&rig, budget).await);
        }
    };
    for &play in part.plays {
        session.play(play, &after_boot).await;
    }
    let Session { stage, mut extras, lacks, .. } = session;
    let mut has_failed = extras.checks.iter().any(|check| check.is(Status::Fail));
    if let Some(server) = stage.server.as_ref().filter(|_| rig.has_sidecar && !has_failed) {
        wait_for_invite_code(server, budget).await;
    }
    // Without time to look, a play's failure would turn into a host that was not reached.
    let is_cut_short = budget.is_interrupted() || (has_failed && budget.left().is_zero());
    let mut seen = None;
    if let Some(found) = rig.found().filter(|_| part.is_first && !is_cut_short) {
        let looked =
            seen.insert(crate::look::deployment(maker.visit, maker.host, &found, budget).await);
        looked.facts.lan |= !rig.has_sidecar;
        let usual = judge::judge(&looked.facts);
        has_failed |= usual.iter().chain(&looked.extras.checks).any(|it| it.is(Status::Fail));
    }

    let is_kept =
        kit.wanted.keeps_failed && has_failed && rig.found().is_some() && !budget.is_interrupted();
    if !is_kept {
        let removal = Some(sweep::own(maker.host, maker.owner, budget).await);
        return Ended { extras, seen, lacks, removal };
    }
    let budget = budget.for_clean_up(CLEAN_UP_LIMIT);
    let still_logged_in = rig.stop_sidecar(&budget).await.err();
    extras.add(
        Extra::DisposableKept,
        Ok(kept::verdict(&rig, &budget).await.evidence(still_logged_in)),
    );
    Ended { extras, seen, lacks, removal: None }
}
