//! What `--write`, `--disposable` and pictures add to a deployment's results.

use base64::Engine;
use serde::Deserialize;

use crate::judge::{CheckResult, Extra, Judged, Verdict};
use crate::mask::{Media, MediaKind, Played};
use crate::plays::Play;
use crate::reach::{Api, Budget, Exchange};

const PNG_SIGNATURE: &[u8] = b"\x89PNG";

#[derive(Default)]
pub(crate) struct Extras {
    pub checks: Vec<CheckResult>,
    pub media: Vec<Media>,
    pub plays: Vec<Played>,
}

impl Extras {
    pub fn add(&mut self, check: Extra, judged: Judged) {
        self.checks.push(CheckResult::new(&check.id(), judged));
    }

    pub fn append(&mut self, other: Self) {
        self.checks.extend(other.checks);
        self.media.extend(other.media);
        self.plays.extend(other.plays);
    }

    pub fn add_unplayed(&mut self, play: Play, result: CheckResult) {
        self.checks.push(result);
        self.plays.push(Played { play, duration_ms: 0, logs: Vec::new() });
    }

    pub fn skip_play(&mut self, play: Play, cause: &CheckResult) {
        self.add_unplayed(play, CheckResult::held_up(&play.check(), cause));
    }

    pub async fn screenshot(&mut self, api: &Api, budget: &Budget, check: Extra) {
        match picture(&api.get(budget, "/screenshot").await) {
            Ok(bytes) => self.media.push(Media {
                kind: MediaKind::Screenshot,
                name: check.id().trim_start_matches("screenshot-").into(),
                play: None,
                bytes,
            }),
            Err(why) => {
                let fix = "The game draws only when SERVER_FPS is above 0.";
                let verdict = Verdict::warn("no screenshot could be taken", fix).evidence([why]);
                self.add(check, Ok(verdict));
            }
        }
    }
}

/// The PNG in the server's or the test client's answer.
pub(crate) fn picture(exchange: &Exchange) -> Result<Vec<u8>, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Screenshot {
        base64_png: Option<String>,
    }
    let encoded = exchange.json::<Screenshot>()?.base64_png.unwrap_or_default();
    let bytes = base64::prelude::BASE64_STANDARD.decode(encoded);
    let png = bytes.ok().filter(|bytes| bytes.starts_with(PNG_SIGNATURE));
    png.ok_or_else(|| format!("{} gave no PNG", exchange.request()))
}
