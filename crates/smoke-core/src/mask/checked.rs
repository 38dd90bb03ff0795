//! One deployment's results, before the mask and after it.

use super::recording::Entry;
use super::{Mask, Media, Played};
use crate::gather::Facts;
use crate::judge::{CheckResult, Outcome, signatures};
use crate::plays::Play;
use crate::reach::Budget;
use crate::reach::{Exchange, Failure, FailureKind, Service};
use crate::text::Text;

/// Masking takes time too. Once that has run out, a larger answer is left out instead.
const MAX_LATE_ANSWER: usize = 64 << 10;
const MAX_BUILD_ID: usize = 100;

/// With true values.
pub struct Judged {
    /// Names the target and deployment without giving away the host.
    pub label: Text,
    /// The same in every run, and no secret.
    pub key: String,
    pub facts: Facts,
    pub checks: Vec<CheckResult>,
    pub outcome: Outcome,
    pub media: Vec<Media>,
    pub plays: Vec<Played>,
}

/// All of its text has been through the mask.
pub struct Checked {
    pub label: String,
    pub key: String,
    pub build_id: Option<String>,
    pub is_fake: bool,
    pub docker_version: Option<String>,
    pub image: Option<String>,
    pub checks: Vec<CheckResult<String>>,
    /// The checks as `--reveal` shows them. No file may hold these.
    pub revealed: Option<Vec<CheckResult<String>>>,
    pub outcome: Outcome,
    pub entries: Vec<Entry>,
    pub media: Vec<Media>,
    /// Each play of `--disposable`, and how many milliseconds it took.
    pub plays: Vec<(Play, u64)>,
}

impl Checked {
    pub fn exchanges(&self) -> impl Iterator<Item = &Exchange> + Clone {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Http(exchange) => Some(exchange),
            _ => None,
        })
    }
}

impl Mask {
    pub fn apply(&self, judged: Judged, budget: &Budget, reveal: bool) -> Checked {
        let Judged { label, key, facts, checks, outcome, mut media, plays } = judged;
        media.extend(plays.iter().flat_map(|it| self.log_files(it)));
        let shown = |show: fn(&Self, &Text) -> String| {
            checks.iter().map(|check| check.map_words(|text| show(self, text))).collect()
        };
        let build_id = facts.build_id().map(|id| {
            let id = crate::escape::printable(&self.constant(&id));
            id[..id.floor_char_boundary(MAX_BUILD_ID)].to_owned()
        });
        Checked {
            label: self.text(&label),
            key,
            build_id,
            is_fake: facts.is_fake(),
            docker_version: facts.machine.as_ref().map(|it| self.constant(&it.docker_version)),
            image: facts.deployment.as_ref().map(|it| self.quoted(&it.server.image)),
            checks: shown(Self::text),
            revealed: reveal.then(|| shown(Self::revealed)),
            outcome,
            entries: self.entries(facts, budget),
            media,
            plays: plays.iter().map(|it| (it.play, it.duration_ms)).collect(),
        }
    }

    fn entries(&self, mut facts: Facts, budget: &Budget) -> Vec<Entry> {
        let probes = facts.probes.iter_mut().map(|probe| &mut probe.exchange);
        for exchange in facts.exchanges.iter_mut().chain(probes) {
            let size = exchange.answer().map_or(0, |answer| answer.body.len());
            if size > MAX_LATE_ANSWER && budget.left().is_zero() {
                let detail = format!("--timeout ran out before its {} KiB were masked", size >> 10);
                exchange.outcome = Err(Failure::new(FailureKind::TooLarge, detail));
            }
            self.exchange(exchange);
        }
        let mut entries: Vec<_> = facts.exchanges.into_iter().map(Entry::Http).collect();
        entries.extend(facts.probes.into_iter().map(Entry::Probe));
        let Some(deployment) = &facts.deployment else { return entries };
        for entry in deployment.server.entries().filter(|entry| signatures::is_recorded(entry)) {
            entries.push(Entry::Log { service: Service::Server, line: self.quoted(&entry.text) });
        }
        for (path, text) in &deployment.files {
            entries.extend(
                text.iter().map(|it| Entry::File { path: path.to_string(), text: self.json(it) }),
            );
        }
        entries
    }
}
