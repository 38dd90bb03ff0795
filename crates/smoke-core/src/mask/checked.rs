//! One deployment's results, before the mask and after it.

use junimo_save_file::Outline;

use super::recording::Entry;
use super::{Mask, Media, Played};
use crate::gather::{Facts, SETTINGS};
use crate::judge::{CheckResult, Outcome, signatures};
use crate::plays::Play;
use crate::reach::Budget;
use crate::reach::{Exchange, Failure, FailureKind, Greeting, Service};
use crate::text::Text;

/// Masking takes time too. Once that has run out, a larger answer is left out instead.
const MAX_LATE_ANSWER: usize = 64 << 10;
/// Masks are longer than most names. Past this much of one deployment, larger answers are left out too.
const MAX_MASKED_BYTES: usize = 56 << 20;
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
    /// What stands before its entries in a recording.
    pub fn heading(&self) -> Entry {
        let (target, build_id) = (self.label.clone(), self.build_id.clone());
        Entry::Target { target, build_id, fake: self.is_fake }
    }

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
        let mut masked_bytes = 0;
        for exchange in facts.exchanges.iter_mut().chain(probes) {
            let left_out = |why: String| Err(Failure::new(FailureKind::LeftOut, why));
            let kib = size(exchange) >> 10;
            if is_too_late(exchange, budget) {
                exchange.outcome =
                    left_out(format!("--timeout ran out before its {kib} KiB were masked"));
            } else if size(exchange) > MAX_LATE_ANSWER && masked_bytes > MAX_MASKED_BYTES {
                exchange.outcome = left_out(format!("the recording had no room for its {kib} KiB"));
            }
            self.exchange(exchange);
            masked_bytes += size(exchange);
        }
        let mut entries: Vec<_> = facts.exchanges.into_iter().map(Entry::Http).collect();
        entries.extend(facts.probes.into_iter().map(Entry::Probe));
        entries.extend(facts.game_port.map(|port| Entry::GamePort {
            outcome: self.outcome(port.answer, |it| Greeting {
                version: self.constant(&it.version),
                name: self.quoted(&it.name),
                ..it
            }),
        }));
        entries.extend(facts.further.save.map(|save| Entry::Save {
            outcome: self.outcome(save, |it| {
                Outline {
                    elements: it
                        .elements
                        .into_iter()
                        .map(|(path, holds)| (self.constant(&path), holds))
                        .collect(),
                    ..it
                }
            }),
        }));
        let Some(deployment) = &facts.deployment else { return entries };
        for entry in deployment.server.entries().filter(|entry| signatures::is_recorded(entry)) {
            entries.push(Entry::Log { service: Service::Server, line: self.quoted(&entry.text) });
        }
        let is_in_use = facts.further.are_settings_in_use;
        entries.extend(deployment.file(SETTINGS).and_then(|text| self.settings(text, is_in_use)));
        for (path, text) in deployment.files.iter().filter(|(path, _)| **path != SETTINGS) {
            entries.extend(
                text.iter().map(|it| Entry::File { path: path.to_string(), text: self.json(it) }),
            );
        }
        entries
    }

    fn outcome<T>(
        &self,
        read: Result<T, Failure>,
        mask: impl FnOnce(T) -> T,
    ) -> Result<T, Failure> {
        read.map(mask).map_err(|it| Failure::new(it.kind, self.quoted(&it.detail)))
    }
}

fn size(exchange: &Exchange) -> usize {
    exchange.answer().map_or(0, |answer| answer.body.len())
}

pub(super) fn is_too_late(exchange: &Exchange, budget: &Budget) -> bool {
    size(exchange) > MAX_LATE_ANSWER && budget.left().is_zero()
}
