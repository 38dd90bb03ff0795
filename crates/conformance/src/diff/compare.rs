//! Compares all that a deployment showed with one reference, and tells what changed from what is flaky.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::{Value, json};

use super::body::MAX_FINDINGS;
use super::finding::{Finding, Kind};
use super::leeway::{Context, Ruling};
use super::reference::Reference;
use super::sample::{Question, Sample, Seen};
use super::{answer, log};

#[derive(Clone, Debug)]
pub struct Discrepancy {
    pub question: Question,
    /// The fake's status for this answer.
    pub status: u16,
    pub finding: Finding,
}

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
}

/// Answers that should all show the same discrepancies.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Peers {
    ForStatus(Question, bool),
    ForContent(Question, u16),
}

#[derive(Default)]
struct Tally {
    answers: BTreeMap<Peers, usize>,
    hits: BTreeMap<(Peers, String, Kind), usize>,
    first_of_each: Vec<(Peers, Discrepancy)>,
}

impl Tally {
    fn add(&mut self, peers: Peers, status: u16, findings: impl IntoIterator<Item = Finding>) {
        *self.answers.entry(peers.clone()).or_default() += 1;
        let (Peers::ForStatus(question, _) | Peers::ForContent(question, _)) = &peers;
        for finding in findings {
            let hits = self.hits.entry((peers.clone(), finding.place.clone(), finding.kind));
            let hits = hits.or_default();
            *hits += 1;
            if *hits == 1 {
                let discrepancy = Discrepancy { question: question.clone(), status, finding };
                self.first_of_each.push((peers.clone(), discrepancy));
            }
        }
    }
}

pub fn compare(ruling: &Ruling, reference: &Reference, seen: &Seen) -> Comparison {
    let (mut comparison, mut tally) = (Comparison::default(), Tally::default());
    let redacted = redacted_words(seen);
    for sample @ Sample { question, locked, reply } in &seen.samples {
        let statuses = reference.statuses.get(&(question.clone(), *locked));
        let Some((statuses, &usual)) = statuses.and_then(|all| Some((all, all.first()?))) else {
            comparison.skip(question, "it is not asked of the fake");
            continue;
        };
        let peers = Peers::ForStatus(question.clone(), *locked);
        let reply = match reply {
            Ok(reply) => reply,
            Err(why) if seen.replies().any(|(other, _)| other.question == *question) => {
                let finding = answer::status(sample, usual, 0);
                tally.add(peers, usual, [Finding { real: json!(why), ..finding }]);
                continue;
            }
            Err(why) => {
                comparison.skip(question, why);
                continue;
            }
        };
        let status = reply.status;
        if !statuses.contains(&status) {
            tally.add(peers, usual, [answer::status(sample, usual, status)]);
            continue;
        }
        tally.add(peers, usual, []);
        comparison.compared.insert((question.clone(), status, *locked));
        let changes = reference.profile.changes.iter();
        let changes = changes.filter(|it| it.covers(question.service, &question.request, status));
        let (changes, redacted, body) = (changes.collect(), &redacted, &reply.body);
        let context = Context { ruling, seen, redacted, question, changes, body };
        let findings =
            answer::content(&context, &reference.answers[&(question.clone(), status)], reply);
        if findings.len() >= MAX_FINDINGS {
            let why = format!("only the first {MAX_FINDINGS} differences of an answer are listed");
            comparison.skip(question, &why);
        }
        tally.add(Peers::ForContent(question.clone(), status), status, findings);
    }
    let boot = Question::to_server(log::REQUEST);
    match log::compare(&reference.log, &seen.log) {
        None => comparison
            .skip(&boot, "no line of a boot was recorded; that takes a docker or ssh:// target"),
        Some(findings) => {
            comparison.compared.insert((boot.clone(), 200, false));
            tally.add(Peers::ForContent(boot, 200), 200, findings);
        }
    }
    comparison.sort_out(tally);
    comparison.note_unasked(reference, seen);
    comparison
}

impl Comparison {
    fn skip(&mut self, question: &Question, why: &str) {
        self.unchecked.entry(question.to_string()).or_insert_with(|| why.to_owned());
    }

    fn sort_out(&mut self, Tally { answers, hits, first_of_each }: Tally) {
        let mut listed = BTreeSet::new();
        for (peers, discrepancy) in first_of_each {
            let Discrepancy { question, status, finding: Finding { place, kind, real, .. } } =
                &discrepancy;
            // A public route gives the same wrong status with the key and without.
            if !listed.insert((question.clone(), *status, place.clone(), *kind, real.to_string())) {
                continue;
            }
            if hits[&(peers.clone(), place.clone(), *kind)] == answers[&peers] {
                self.changed.push(discrepancy)
            } else {
                self.flaky.push(discrepancy)
            }
        }
    }

    fn note_unasked(&mut self, reference: &Reference, seen: &Seen) {
        let is_asked = |question: &Question, locked| {
            seen.samples.iter().any(|it| it.question == *question && it.locked == locked)
        };
        for (question, _) in reference.statuses.keys() {
            let is_open = self.compared.contains(&(question.clone(), 200, true));
            if is_asked(question, false) || is_open {
                continue;
            }
            let method = question.request.split(' ').next();
            self.skip(
                question,
                match (&seen.obstacle, method) {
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

fn redacted_words(seen: &Seen) -> AhoCorasick {
    fn names<'a>(value: &'a Value, found: &mut BTreeSet<&'a str>) {
        let name = ["name", "username"].iter().find_map(|field| value.get(field)?.as_str());
        found.extend(name.filter(|name| name.len() > 2));
        let items = value.as_array().into_iter().flatten();
        let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
        for inner in items.chain(fields) {
            names(inner, found);
        }
    }
    let mut found = BTreeSet::from(["[secret]", "[host]"]);
    for (_, reply) in seen.replies() {
        names(&reply.body, &mut found);
    }
    let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(found);
    search.expect("a recording is far smaller than an automaton can hold")
}
