//! Which behaviours of the ledger a comparison contradicts, and which it confirms.

use std::collections::BTreeSet;

use observations::conformance::Witness;
use observations::{Change, Edit, Profile};

use super::compare::Comparison;
use super::finding::Kind;
use super::question::Question;
use super::tally::Discrepancy;

pub struct Witnesses<'a> {
    pub listed: &'a [Witness],
    pub profile: &'a Profile,
}

fn bears_on(witness: &Witness, question: &Question, status: u16) -> bool {
    let is_named = if witness.requests.is_empty() {
        question.is_http()
    } else {
        witness.requests.contains(&question.request)
    };
    witness.service == question.service && is_named && witness.status.is_none_or(|it| it == status)
}

fn covers(change: &Change, question: &Question, status: u16) -> bool {
    !matches!(change.edit, Edit::Feature { .. })
        && change.covers(question.service, &question.request, status)
}

impl Witnesses<'_> {
    pub fn contradicted(
        &self,
        Discrepancy { question, status, finding }: &Discrepancy,
    ) -> Vec<String> {
        let is_about_it = |change: &&Change| match &change.edit {
            Edit::RouteGone | Edit::RoutePublic | Edit::RouteGuarded => finding.place == "status",
            edit => edit.pointer() == Some(&finding.place),
        };
        let changes = self.profile.changes.iter().filter(|it| covers(it, question, *status));
        let mut ids: Vec<_> =
            changes.filter(is_about_it).flat_map(|it| it.behaviours.clone()).collect();
        if ids.is_empty() {
            let is_newly_guarded = finding.edit == Some(Edit::RouteGuarded);
            let status = if is_newly_guarded { 401 } else { *status };
            let witnesses = self.listed.iter().filter(|it| bears_on(it, question, status));
            let of_this_part = witnesses.filter(|it| it.headers == (finding.kind == Kind::Header));
            ids.extend(of_this_part.map(|witness| witness.behaviour.clone()));
        }
        ids
    }

    /// A behaviour of the default build is not confirmed by an answer that the profile changes.
    pub fn confirmed(&self, comparison: &Comparison) -> Vec<String> {
        let discrepancies = || comparison.changed.iter().chain(&comparison.flaky);
        let mut doubted: BTreeSet<_> =
            discrepancies().flat_map(|it| self.contradicted(it)).collect();
        let mut shown = BTreeSet::new();
        for (question, status, locked) in &comparison.compared {
            let changes = || self.profile.changes.iter().filter(|it| covers(it, question, *status));
            for witness in self.listed.iter().filter(|it| bears_on(it, question, *status)) {
                let is_header = |it: &Change| {
                    matches!(it.edit, Edit::Header { .. } | Edit::HeaderDropped { .. })
                };
                if changes().any(|change| is_header(change) == witness.headers) {
                    doubted.insert(witness.behaviour.clone())
                } else {
                    shown.insert(witness.behaviour.clone())
                };
            }
            let differs = discrepancies()
                .any(|it| it.question == *question && it.finding.kind != Kind::Header);
            let proven = changes().filter(|change| match change.edit {
                Edit::RoutePublic => *locked,
                Edit::RouteGone => *status == 404,
                _ => true,
            });
            let ids = proven.flat_map(|change| change.behaviours.clone());
            if differs { doubted.extend(ids) } else { shown.extend(ids) }
        }
        shown.difference(&doubted).cloned().collect()
    }
}
