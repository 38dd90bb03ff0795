//! One deployment's plays, each with its result and what there is to see of it.

use futures_util::future::join_all;

use super::clip::{self, Camera};
use super::containers::{Rig, Side};
use super::pictures::Pictures;
use super::play::Stage;
use super::steps::{self, Step};
use super::sweep::CLEAN_UP_LIMIT;
use crate::extras::Extras;
use crate::judge::{CheckResult, Status};
use crate::mask::{ContainerLog, MediaKind, Played};
use crate::options::Clips;
use crate::plays::Play;
use crate::reach::{Budget, Failure};
use crate::text::Text;

pub struct Session<'a> {
    rig: &'a Rig<'a>,
    budget: &'a Budget,
    pub stage: Stage<'a>,
    cameras: [Camera<'a>; 2],
    passed: Vec<Play>,
    /// Each step that did not pass, and the result that says so.
    broken: Vec<(Play, CheckResult)>,
    pub extras: Extras,
    pub lacks: Vec<(MediaKind, Text)>,
}

impl<'a> Session<'a> {
    pub fn new(rig: &'a Rig<'a>, budget: &'a Budget) -> Self {
        Self {
            rig,
            budget,
            stage: Stage::new(rig, budget),
            cameras: Side::BOTH.map(|side| Camera::new(rig, side)),
            passed: Vec::new(),
            broken: Vec::new(),
            extras: Extras::default(),
            lacks: Vec::new(),
        }
    }

    /// Takes the play's earlier steps too, unless another play has. `after_boot` runs once.
    pub async fn play(&mut self, play: Play, after_boot: impl AsyncFn(&Stage, &mut Extras)) {
        let Self { rig, budget, .. } = *self;
        if let Some((_, cause)) = self.broken.iter().find(|it| play.steps().contains(&it.0)) {
            return self.extras.skip_play(play, cause);
        }
        if budget.is_interrupted() || budget.left().is_zero() {
            let result = CheckResult::new(&play.check(), steps::not_begun(budget));
            return self.extras.add_unplayed(play, result);
        }
        rig.visit.emit("test_started", format!("playing {}", play.name()));
        let (clips, began) = (rig.kit.wanted.clips, budget.elapsed_ms());
        let mut cameras: Vec<_> = self.cameras.iter().collect();
        cameras.retain(|it| {
            clips != Clips::None && (it.side == Side::Server || play.needs_a_client())
        });
        let mut pictures = Pictures::new(rig, budget, play);
        let steps = async {
            let mut seen = Text::default();
            for &step in play.steps() {
                if self.passed.contains(&step) {
                    continue;
                }
                seen = self.stage.play(step, &mut pictures).await.map_err(|why| (step, why))?;
                self.passed.push(step);
                if step == Play::Boot {
                    after_boot(&self.stage, &mut self.extras).await;
                }
            }
            Ok::<_, (Play, Failure)>(seen)
        };
        let (done, footage) = clip::during(&cameras, budget, steps).await;
        let duration_ms = budget.elapsed_ms() - began;

        let step = done.as_ref().err().map_or(play, |(step, _)| *step);
        let judged = steps::judge(Step::Play(step), done.map_err(|(_, why)| why), budget);
        let result = CheckResult::new(&play.check(), judged);
        let has_failed = result.is(Status::Fail);
        rig.visit
            .emit("test_completed", format!("{}: {}", play.name(), result.verdict.status.word()));
        if !budget.is_interrupted() {
            pictures.at_the_end().await;
            for (camera, footage) in cameras.iter().zip(footage) {
                if (has_failed || clips == Clips::All) && rig.container(camera.side).is_ok() {
                    pictures.add_clips(camera.side, footage).await;
                }
            }
        }
        // A game that has failed may well draw nothing, which is no second fault.
        pictures.lacks.retain(|(kind, _)| !has_failed || *kind == MediaKind::Clip);
        let logs = if has_failed { logs(rig, budget).await } else { Vec::new() };
        if !result.is(Status::Pass) {
            self.broken.push((step, result.clone()));
        }
        self.lacks.append(&mut pictures.lacks);
        self.extras.media.append(&mut pictures.media);
        self.extras.checks.push(result);
        self.extras.plays.push(Played { play, duration_ms, logs });
    }
}

async fn logs(rig: &Rig<'_>, budget: &Budget) -> Vec<ContainerLog> {
    let budget = budget.for_clean_up(CLEAN_UP_LIMIT);
    let read = async |(part, id): (&'static str, &str)| ContainerLog {
        part,
        log: rig.maker.log(id, &budget).await,
    };
    join_all(rig.parts().map(read)).await
}
