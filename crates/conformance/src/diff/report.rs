//! What `smoke diff` prints, and keeps as `diff.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::compare::Discrepancy;
use super::finding::Kind;
use super::nearest::Compared;
use super::sample::Seen;
use super::witness::Witnesses;
use smoke_core::escape::printable;
use smoke_core::judge::Outcome;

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

/// One line, safe on a terminal.
impl std::fmt::Display for Listed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { service, request, answer, place, kind, fake, real, behaviours, .. } = self;
        let short = |text: String| match text.floor_char_boundary(MAX_SHOWN) {
            end if end < text.len() => format!("{}…", &text[..end]),
            _ => text,
        };
        let [fake, real] = [fake, real].map(|value| short(value.to_string()));
        let sides = match kind {
            Kind::Added => format!("real {real}"),
            Kind::Removed => format!("fake {fake}"),
            _ => format!("fake {fake}, real {real}"),
        };
        let service = if service == "server" { String::new() } else { format!("{service} ") };
        let answer = if answer == "200" { String::new() } else { format!(" ({answer})") };
        let place = short(if place.is_empty() { "the body".into() } else { place.clone() });
        let kind = format!("{kind:?}").to_lowercase();
        let line = format!("{service}{request}{answer} at {place}: {kind}; {sides}");
        out.write_str(&printable(&line))?;
        if behaviours.is_empty() {
            Ok(())
        } else {
            write!(out, " [{}]", printable(&behaviours.join(", ")))
        }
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
            obstacle: seen.obstacle.clone(),
            compared: comparison.compared.len(),
        });
    }

    pub fn outcome(&self) -> Outcome {
        if self.targets.iter().any(|target| target.obstacle.is_some()) {
            Outcome::Unreachable
        } else if self.discrepancies.is_empty() {
            Outcome::Passed
        } else {
            Outcome::Failed
        }
    }

    pub fn render(&self) -> String {
        let mut lines = Vec::new();
        for TargetReport { target, profile, note, obstacle, compared, .. } in &self.targets {
            lines.push(format!("{target}: {compared} answers compared with {profile}"));
            lines.extend(note.iter().map(|note| format!("  {note}")));
            lines.extend(obstacle.iter().map(|why| format!("  No verdict: {why}.")));
            for (label, all) in [("changed", &self.discrepancies), ("flaky", &self.flaky)] {
                let own = all.iter().filter(|it| it.target == *target);
                lines.extend(own.map(|it| format!("  {label:<8} {it}")));
            }
            let mut by_cause = BTreeMap::<_, Vec<_>>::new();
            for it in self.unchecked.iter().filter(|it| it.target == *target) {
                by_cause.entry(&it.why).or_default().push(it.request.as_str());
            }
            for (why, requests) in by_cause {
                lines.push(format!("  could not be checked, as {why}:"));
                lines.extend(requests.iter().map(|request| format!("    {request}")));
            }
        }
        let [changed, flaky, unchecked] =
            [self.discrepancies.len(), self.flaky.len(), self.unchecked.len()];
        lines.push(format!("{changed} changed, {flaky} flaky, {unchecked} could not be checked."));
        lines.push(format!("Recording: {}", self.run_dir));
        if self.outcome() == Outcome::Failed && self.targets.iter().all(|target| !target.fake) {
            lines.push(format!("To make the fakes follow: smoke accept {}", self.run_dir));
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}
