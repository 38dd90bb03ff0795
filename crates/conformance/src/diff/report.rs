//! What `smoke diff` prints, and keeps as `diff.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::compare::OUT_OF_TIME;
use super::excerpt::cut;
use super::finding::Kind;
use super::nearest::Compared;
use super::sample::Seen;
use super::tally::Discrepancy;
use super::witness::Witnesses;
use smoke_core::escape::printable;
use smoke_core::judge::Outcome;
use smoke_core::report::discrepancies::{self, Difference};

const MAX_SHOWN: usize = 100;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub run_dir: String,
    pub targets: Vec<TargetReport>,
    /// What has changed: every answer that could show it did.
    pub discrepancies: Vec<Listed>,
    pub flaky: Vec<Listed>,
    pub unchecked: Vec<Unchecked>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TargetReport {
    pub target: String,
    pub build_id: Option<String>,
    pub fake: bool,
    pub profile: String,
    pub note: Option<String>,
    /// Why its API could not be compared.
    pub obstacle: Option<String>,
    /// Despite the obstacle, what was compared is the build's own: it is booting, or time ran out.
    #[serde(skip)]
    is_only_incomplete: bool,
    /// How many kinds of answer were.
    pub compared: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listed {
    pub target: String,
    pub service: String,
    pub request: String,
    /// Which of the request's answers: a status, or the reply to a WebSocket message.
    pub answer: String,
    #[serde(rename = "where")]
    pub place: String,
    pub kind: Kind,
    pub fake: Value,
    pub real: Value,
    /// Those of the ledger that it contradicts.
    pub behaviours: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Unchecked {
    pub target: String,
    pub request: String,
    pub why: String,
}

impl Listed {
    pub fn of(target: &str, discrepancy: &Discrepancy, witnesses: &Witnesses) -> Self {
        let Discrepancy { question, status, finding } = discrepancy.clone();
        let (request, answer) = match question.request.strip_prefix("WS ") {
            Some(message) => ("GET /ws".into(), message.into()),
            None => (question.request, status.to_string()),
        };
        Self {
            target: target.into(),
            service: question.service.into(),
            request,
            answer,
            place: finding.place,
            kind: finding.kind,
            fake: finding.fake,
            real: finding.real,
            behaviours: witnesses.contradicted(discrepancy),
        }
    }
}

impl From<&Listed> for Difference {
    fn from(listed: &Listed) -> Self {
        let Listed { service, request, answer, place, kind, fake, real, behaviours, .. } = listed;
        let short = |text: &str| printable(&cut(text, MAX_SHOWN));
        let service = if service == "server" { String::new() } else { format!("{service} ") };
        let answer = if answer == "200" { String::new() } else { format!(" ({answer})") };
        // For these kinds, null stands for what is not there.
        let side = |value: &Value, lacking: Kind| {
            let is_absent = value.is_null() && [lacking, Kind::Route, Kind::Header].contains(kind);
            (!is_absent).then(|| short(&value.to_string()))
        };
        Self {
            request: short(&format!("{service}{request}{answer}")),
            place: short(if place.is_empty() { "the body" } else { place }),
            kind: format!("{kind:?}").to_lowercase(),
            fake: side(fake, Kind::Added),
            real: side(real, Kind::Removed),
            behaviours: behaviours.iter().map(|id| printable(id)).collect(),
        }
    }
}

/// One line, safe on a terminal.
impl std::fmt::Display for Listed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        Difference::from(self).fmt(out)
    }
}

impl Report {
    pub fn add(&mut self, seen: &Seen, compared: &Compared, witnesses: &Witnesses) {
        let Compared { profile, note, comparison } = compared;
        let list = |it| Listed::of(&seen.target, it, witnesses);
        self.discrepancies.extend(comparison.changed.iter().map(list));
        self.flaky.extend(comparison.flaky.iter().map(list));
        self.unchecked.extend(
            comparison.unchecked.clone().into_iter().map(|(request, why)| Unchecked {
                target: seen.target.clone(),
                request,
                why,
            }),
        );
        self.targets.push(TargetReport {
            target: seen.target.clone(),
            build_id: seen.build_id.clone(),
            fake: seen.fake.is_some(),
            profile: profile.build.clone(),
            note: note.clone(),
            obstacle: seen.obstacle.clone().or(comparison.is_cut_short.then(|| OUT_OF_TIME.into())),
            is_only_incomplete: seen.is_booting || seen.obstacle.is_none(),
            compared: comparison.compared.len(),
        });
    }

    pub fn outcome(&self) -> Outcome {
        let outcome = |target: &TargetReport| {
            let has_changed = self.discrepancies.iter().any(|it| it.target == target.target);
            match (&target.obstacle, has_changed) {
                (Some(_), _) if !(has_changed && target.is_only_incomplete) => Outcome::Unreachable,
                (_, true) => Outcome::Failed,
                (_, false) => Outcome::Passed,
            }
        };
        self.targets.iter().map(outcome).max().unwrap_or(Outcome::Passed)
    }

    /// Each target's part, as the run's reports show it.
    pub fn comparisons(&self) -> Vec<discrepancies::Comparison> {
        let of_target =
            |TargetReport { target, profile, note, obstacle, compared, .. }: &TargetReport| {
                let own = |all: &[Listed]| {
                    all.iter().filter(|it| it.target == *target).map(Into::into).collect()
                };
                let mut unchecked = BTreeMap::<_, Vec<_>>::new();
                for it in self.unchecked.iter().filter(|it| it.target == *target) {
                    unchecked.entry(printable(&it.why)).or_default().push(printable(&it.request));
                }
                discrepancies::Comparison {
                    target: printable(target),
                    profile: printable(profile),
                    note: note.as_deref().map(printable),
                    obstacle: obstacle.as_deref().map(printable),
                    compared: *compared,
                    changed: own(&self.discrepancies),
                    flaky: own(&self.flaky),
                    unchecked: unchecked.into_iter().collect(),
                }
            };
        self.targets.iter().map(of_target).collect()
    }

    pub fn render(&self) -> String {
        let mut lines = Vec::new();
        for it in self.comparisons() {
            lines.push(format!(
                "{}: {} answers compared with {}",
                it.target, it.compared, it.profile
            ));
            lines.extend(it.note.iter().map(|note| format!("  {note}")));
            lines.extend(it.obstacle.iter().map(|why| format!("  No verdict: {why}.")));
            for (label, all) in [("changed", &it.changed), ("flaky", &it.flaky)] {
                lines.extend(all.iter().map(|it| format!("  {label:<8} {it}")));
            }
            for (why, requests) in it.unchecked {
                lines.push(format!("  could not be checked, as {why}:"));
                lines.extend(requests.iter().map(|request| format!("    {request}")));
            }
        }
        let [changed, flaky, unchecked] =
            [self.discrepancies.len(), self.flaky.len(), self.unchecked.len()];
        lines.push(format!("{changed} changed, {flaky} flaky, {unchecked} could not be checked."));
        lines.push(format!("Recording: {}", self.run_dir));
        if self.outcome() == Outcome::Failed
            && self.targets.iter().all(|it| !it.fake && it.obstacle.is_none())
        {
            lines.push(format!("To make the fakes follow: smoke accept {}", self.run_dir));
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}
