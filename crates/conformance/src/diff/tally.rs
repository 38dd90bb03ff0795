//! Tells what has changed from what is flaky.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::{Finding, Kind};
use super::question::Question;

/// Of one deployment. Past it, each kind of answer still has its first few listed.
pub const MAX_LISTED: usize = 2500;
const FIRST_FEW: usize = 10;

#[derive(Clone, Debug)]
pub struct Discrepancy {
    pub question: Question,
    /// The fake's status for this answer.
    pub status: u16,
    pub finding: Finding,
}

/// Answers that should all show the same discrepancies.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peers {
    ForStatus(Question, bool),
    ForContent(Question, u16),
}

#[derive(Default)]
struct Counts {
    answers: usize,
    hits: BTreeMap<(String, Kind), usize>,
}

#[derive(Default)]
pub struct Tally {
    counts: BTreeMap<Peers, Counts>,
    first_of_each: Vec<(Peers, Discrepancy)>,
}

impl Tally {
    /// Takes the findings of one answer, and says whether there was room for all.
    pub fn add(&mut self, peers: Peers, status: u16, findings: Vec<Finding>) -> bool {
        let counts = self.counts.entry(peers.clone()).or_default();
        counts.answers += 1;
        let (Peers::ForStatus(question, _) | Peers::ForContent(question, _)) = &peers;
        let mut had_room = true;
        for finding in findings {
            let key = (finding.place.clone(), finding.kind);
            if let Some(hits) = counts.hits.get_mut(&key) {
                *hits += 1;
            } else if self.first_of_each.len() < MAX_LISTED || counts.hits.len() < FIRST_FEW {
                counts.hits.insert(key, 1);
                let discrepancy = Discrepancy { question: question.clone(), status, finding };
                self.first_of_each.push((peers.clone(), discrepancy));
            } else {
                had_room = false;
            }
        }
        had_room
    }

    /// What every answer showed that could have, and what only some did.
    pub fn sort_out(self) -> (Vec<Discrepancy>, Vec<Discrepancy>) {
        let (mut changed, mut flaky, mut listed) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (peers, discrepancy) in self.first_of_each {
            let Discrepancy { question, status, finding: Finding { place, kind, real, .. } } =
                &discrepancy;
            // A public route gives the same wrong status with the key and without.
            if !listed.insert((question.clone(), *status, place.clone(), *kind, real.to_string())) {
                continue;
            }
            let Counts { answers, hits } = &self.counts[&peers];
            if hits[&(place.clone(), *kind)] >= *answers {
                changed.push(discrepancy)
            } else {
                flaky.push(discrepancy)
            }
        }
        (changed, flaky)
    }
}
