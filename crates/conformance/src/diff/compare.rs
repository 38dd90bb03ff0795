//! Compares all that a deployment showed with one reference.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use serde_json::{Value, json};

use super::body::{self, MAX_FINDINGS};
use super::finding::{Finding, Kind};
use super::leeway::{Context, Ruling, has_passed};
use super::question::{BOOT, DISCOVERY, Question};
use super::redaction::Redaction;
use super::reference::Reference;
use super::reply::Reply;
use super::sample::{NoReply, Sample, Seen};
use super::tally::{Discrepancy, MAX_LISTED, Peers, Tally};
use super::{answer, log, save, settings};
use smoke_core::gather::SETTINGS;

pub const OUT_OF_TIME: &str = "not all could be compared within --timeout and the limits";

#[derive(Debug, Default)]
pub struct Comparison {
    /// In every answer that could have shown it.
    pub changed: Vec<Discrepancy>,
    /// In some only.
    pub flaky: Vec<Discrepancy>,
    /// What could not be checked, and why.
    pub unchecked: BTreeMap<String, String>,
    /// Each question and status that was compared, and whether without the key.
    pub compared: BTreeSet<(Question, u16, bool)>,
    /// Time or room ran out, so that the lack of a discrepancy says nothing.
    pub is_cut_short: bool,
}

pub async fn compare(
    ruling: &Ruling,
    reference: &Reference,
    seen: &Seen<'_>,
    deadline: Option<Instant>,
) -> Comparison {
    let (signs, redaction) = (ruling.signs_in(seen), Redaction::of(seen));
    let (comparison, tally) = Default::default();
    let mut pass = Pass { ruling, reference, seen, deadline, signs, redaction, comparison, tally };
    for sample in &seen.samples {
        pass.sample(sample);
    }
    pass.whole(
        Question::to_server(log::REQUEST),
        log::compare(&pass.redaction, &reference.log, &seen.log),
    );
    pass.whole(
        Question::to_server(save::REQUEST),
        save::compare(&ruling.rules, &reference.save, seen.save),
    );
    if has_passed(deadline) {
        pass.comparison.cut_short(&Question::of_file(SETTINGS), OUT_OF_TIME);
    } else {
        let findings = settings::compare(&pass.redaction, reference, seen).await;
        pass.whole(Question::of_file(SETTINGS), findings);
    }
    let Pass { mut comparison, tally, .. } = pass;
    (comparison.changed, comparison.flaky) = tally.sort_out();
    comparison.note_unasked(reference, seen);
    comparison
}

/// One comparison under way.
struct Pass<'a> {
    ruling: &'a Ruling,
    reference: &'a Reference,
    seen: &'a Seen<'a>,
    deadline: Option<Instant>,
    signs: BTreeSet<(&'a str, &'a str)>,
    redaction: Redaction,
    comparison: Comparison,
    tally: Tally,
}

impl Pass<'_> {
    fn sample(&mut self, sample @ Sample { question, locked, reply }: &Sample) {
        let peers = Peers::ForStatus(question.clone(), *locked);
        let statuses = self.reference.statuses.get(&(question.clone(), *locked));
        let Some((statuses, &usual)) = statuses.and_then(|all| Some((all, all.first()?))) else {
            match reply {
                Ok(reply) if question.request.starts_with(BOOT) => {
                    let (fake, real) = (json!("no answer"), json!(reply.status));
                    self.tally.add(
                        peers,
                        reply.status,
                        vec![Finding::open("status", Kind::Route, fake, real)],
                    );
                }
                _ => self.comparison.skip(question, "it is not asked of the fake"),
            }
            return;
        };
        let is_peer = |other: &Sample| other.question == *question && other.locked == *locked;
        let wrong_status = match reply {
            Ok(reply) if statuses.contains(&reply.status) => {
                self.content(sample, reply);
                None
            }
            Ok(reply) => Some(answer::status(sample, usual, reply.status)),
            Err(NoReply::Lost(why)) if self.seen.replies().any(|(other, _)| is_peer(other)) => {
                Some(Finding { real: json!(why), ..answer::status(sample, usual, 0) })
            }
            Err(NoReply::LeftOut(why)) => return self.comparison.cut_short(question, why),
            Err(NoReply::Lost(why) | NoReply::Excused(why)) => {
                return self.comparison.skip(question, why);
            }
        };
        self.tally.add(peers, usual, wrong_status.into_iter().collect());
    }

    fn content(&mut self, Sample { question, locked, .. }: &Sample, reply: &Reply) {
        let (status, deadline) = (reply.status, self.deadline);
        if has_passed(deadline) {
            return self.comparison.cut_short(question, OUT_OF_TIME);
        }
        let expected = self.reference.expected(question, reply);
        let mut body: Value = reply.body(question);
        if reply.text.contains("[secret]") {
            body::restore_names(&self.redaction, &expected.body, &mut body);
        }
        let changes = self.reference.profile.changes.iter();
        let changes = changes.filter(|it| it.covers(question.service, &question.request, status));
        let context = Context {
            ruling: self.ruling,
            signs: &self.signs,
            redaction: &self.redaction,
            deadline,
            question,
            asked: question.to_string(),
            changes: changes.collect(),
            body: &body,
        };
        let findings = answer::content(&context, expected, reply);
        // The walk may have stopped early.
        if has_passed(deadline) {
            return self.comparison.cut_short(question, OUT_OF_TIME);
        }
        if findings.len() >= MAX_FINDINGS {
            let why = format!("only the first {MAX_FINDINGS} differences of an answer are listed");
            self.comparison.skip(question, &why);
        }
        self.comparison.compared.insert((question.clone(), status, *locked));
        if !self.tally.add(Peers::ForContent(question.clone(), status), status, findings) {
            let why =
                format!("past {MAX_LISTED} differences, only an answer's first few are listed");
            self.comparison.skip(question, &why);
        }
    }

    /// For what a deployment shows only once.
    fn whole(&mut self, question: Question, findings: Result<Vec<Finding>, String>) {
        match findings {
            Err(why) => self.comparison.skip(&question, &why),
            Ok(findings) => {
                self.comparison.compared.insert((question.clone(), 200, false));
                self.tally.add(Peers::ForContent(question, 200), 200, findings);
            }
        }
    }
}

impl Comparison {
    fn skip(&mut self, question: &Question, why: &str) {
        self.unchecked.entry(question.to_string()).or_insert_with(|| why.to_owned());
    }

    fn cut_short(&mut self, question: &Question, why: &str) {
        self.skip(question, why);
        self.is_cut_short = true;
    }

    fn note_unasked(&mut self, reference: &Reference, seen: &Seen) {
        let is_asked = |question: &Question, locked| {
            seen.samples.iter().any(|it| it.question == *question && it.locked == locked)
        };
        if !seen.samples.iter().any(|it| it.question.service == "client") {
            let why = "none was asked; that takes --client, or one beside the server's container";
            self.unchecked.insert("the test client".into(), why.into());
        }
        for (question, _) in reference.statuses.keys() {
            let is_open = self.compared.contains(&(question.clone(), 200, true));
            if is_asked(question, false) || is_open {
                continue;
            }
            let method = question.request.split(' ').next();
            self.skip(
                question,
                match (&seen.obstacle, method) {
                    _ if question.request == DISCOVERY => "it takes --lan or --join-address",
                    _ if question.request.starts_with(BOOT) => continue,
                    _ if question.service == "steam" || method == Some("FILE") => {
                        "it was not read; that takes a docker or ssh:// target that has it"
                    }
                    (Some(obstacle), _) => obstacle,
                    (_, Some("POST")) => {
                        "it changes a setting; that takes --write, and a setting in use"
                    }
                    _ if question.request.starts_with("WS auth")
                        && is_asked(&Question::to_server("WS ping"), false) =>
                    {
                        "the server wants no key"
                    }
                    _ => "smoke run does not ask it; smoke diff --target does",
                },
            );
        }
    }
}
