//! The screenshots and clips of one play.

use futures_util::future::join_all;

use super::clip::Footage;
use super::containers::{Rig, Side};
use super::sweep::CLEAN_UP_LIMIT;
use crate::mask::{Media, MediaKind};
use crate::options::Screenshots;
use crate::plays::Play;
use crate::reach::{Budget, STEP_LIMIT};
use crate::text::{Text, text};

pub struct Pictures<'a> {
    rig: &'a Rig<'a>,
    budget: &'a Budget,
    play: Play,
    pub media: Vec<Media>,
    /// Why a screenshot is missing, and why a clip.
    pub lacks: Vec<(MediaKind, Text)>,
}

impl<'a> Pictures<'a> {
    pub fn new(rig: &'a Rig<'a>, budget: &'a Budget, play: Play) -> Self {
        Self { rig, budget, play, media: Vec::new(), lacks: Vec::new() }
    }

    pub async fn checkpoint(&mut self, moment: &str) {
        if self.rig.visit.shared.options.screenshots == Screenshots::All {
            self.screenshots(&format!("-{moment}")).await;
        }
    }

    pub async fn at_the_end(&mut self) {
        if self.rig.visit.shared.options.screenshots != Screenshots::None {
            self.screenshots("").await;
        }
    }

    async fn screenshots(&mut self, suffix: &str) {
        let (rig, budget) = (self.rig, self.budget.for_clean_up(STEP_LIMIT));
        let take = async |side| (side, rig.screenshot(side, &budget).await);
        for (side, png) in join_all(rig.started().map(take)).await {
            match png {
                Ok(png) => self.add(MediaKind::Screenshot, side, suffix, png),
                Err(why) => self.lack(MediaKind::Screenshot, side, why),
            }
        }
    }

    pub async fn add_clips(&mut self, side: Side, footage: Footage) {
        let budget = self.budget.for_clean_up(CLEAN_UP_LIMIT);
        match budget.within(CLEAN_UP_LIMIT, footage.into_clips()).await {
            Ok(clips) => {
                for (clip, number) in clips.into_iter().zip(1..) {
                    let suffix = if number == 1 { String::new() } else { format!("-{number}") };
                    self.add(MediaKind::Clip, side, &suffix, clip);
                }
            }
            Err(failure) => self.lack(MediaKind::Clip, side, failure.detail),
        }
    }

    fn add(&mut self, kind: MediaKind, side: Side, suffix: &str, bytes: Vec<u8>) {
        let name = format!("{}-{}{suffix}", self.play.name(), side.name());
        self.media.push(Media { kind, name, play: Some(self.play), bytes });
    }

    fn lack(&mut self, kind: MediaKind, side: Side, why: String) {
        let (side, play) = (side.name(), self.play.name());
        self.lacks.push((kind, text!("of the {side} in {play}: {why}", side, play, why)));
    }
}
