//! What has been said of an incident, so that only a new cause is said again.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::finding::{Finding, Kind};

/// A cause that is back this soon after its end counts as once more.
const RELAPSE: SignedDuration = SignedDuration::from_hours(1);
const NEW_CAUSE_ROUNDS: u32 = 3;
/// A cause that takes another's place is often a step of the repair, such as a restart.
const REPLACED_FOR: SignedDuration = SignedDuration::from_mins(3);
/// After so many rounds without it, a cause is news again.
const FORGET_ROUNDS: u32 = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Told {
    pub at: Timestamp,
    pub first: Finding,
    worst: Kind,
    /// Each check that a message has named, with the rounds since it was last seen.
    checks: BTreeMap<String, u32>,
    untold: Option<Streak>,
    pub times: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Streak {
    pub since: Timestamp,
    pub rounds: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    pub check: String,
    pub at: Timestamp,
    pub times: u32,
}

pub fn extend(streak: &mut Option<Streak>, now: Timestamp) -> Streak {
    let streak = streak.get_or_insert(Streak { since: now, rounds: 0 });
    streak.rounds = streak.rounds.saturating_add(1);
    *streak
}

impl Told {
    pub fn new(findings: &[Finding], before: Option<&Ended>, now: Timestamp) -> Option<Self> {
        let first = findings.first()?.clone();
        let is_relapse =
            |it: &&Ended| it.check == first.check && now.duration_since(it.at) < RELAPSE;
        let times = before.filter(is_relapse).map_or(1, |it| it.times + 1);
        let (worst, checks) = (first.kind, BTreeMap::new());
        let mut told = Self { at: now, first, worst, checks, untold: None, times };
        told.note(findings, now);
        Some(told)
    }

    pub fn note(&mut self, findings: &[Finding], now: Timestamp) {
        (self.at, self.untold) = (now, None);
        for finding in findings {
            self.worst = self.worst.max(finding.kind);
            self.checks.insert(finding.check.clone(), 0);
        }
    }

    pub fn has_new_cause(&mut self, findings: &[Finding], now: Timestamp) -> bool {
        self.checks.retain(|check, absent| {
            *absent = if findings.iter().any(|it| it.check == *check) { 0 } else { *absent + 1 };
            *absent <= FORGET_ROUNDS
        });
        let is_told = |finding: &Finding| self.checks.contains_key(&finding.check);
        let is_worse =
            self.worst < Kind::Failure && findings.iter().any(|it| it.kind == Kind::Failure);
        if !is_worse && findings.iter().all(is_told) {
            self.untold = None;
            return false;
        }
        let is_on_top = findings.iter().any(is_told);
        let untold = extend(&mut self.untold, now);
        untold.rounds >= NEW_CAUSE_ROUNDS
            && (is_worse || is_on_top || now.duration_since(untold.since) >= REPLACED_FOR)
    }
}
