//! What `--write`, `--disposable` and pictures add to a deployment's results.

use base64::Engine;
use serde::Deserialize;

use crate::judge::{CheckResult, Judged, Verdict};
use crate::mask::{Media, MediaKind};
use crate::reach::Api;
use crate::reach::Budget;

const PNG_SIGNATURE: &[u8] = b"\x89PNG";

#[derive(Default)]
pub(crate) struct Extras {
    pub checks: Vec<CheckResult>,
    pub media: Vec<Media>,
}

impl Extras {
    pub fn add(&mut self, id: &str, judged: Judged) {
        self.checks.push(CheckResult::new(id, judged));
    }

    pub async fn screenshot(&mut self, api: &Api, budget: &Budget, name: &'static str) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Screenshot {
            base64_png: Option<String>,
        }
        let encoded = api.get(budget, "/screenshot").await.json::<Screenshot>();
        let png = encoded.and_then(|it| {
            let bytes = base64::prelude::BASE64_STANDARD.decode(it.base64_png.unwrap_or_default());
            let png = bytes.ok().filter(|bytes| bytes.starts_with(PNG_SIGNATURE));
            png.ok_or_else(|| "GET /screenshot gave no PNG".to_owned())
        });
        match png {
            Ok(bytes) => self.media.push(Media { kind: MediaKind::Screenshot, name, bytes }),
            Err(why) => {
                let fix = "The game draws only when SERVER_FPS is above 0.";
                let verdict = Verdict::warn("no screenshot could be taken", fix).evidence([why]);
                self.add(&format!("screenshot-{name}"), Ok(verdict));
            }
        }
    }
}
