//! The faults that no single round shows: a clock that stands, and crashes between the rounds.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use smoke_core::judge::Restart;

use super::finding::{Finding, Kind, Proof, Sign};
use super::reading::{Reading, Vitals};
use super::words::length;

const STANDSTILL: SignedDuration = SignedDuration::from_mins(10);
const CRASHES: &str = "restarts";
/// So many within `CRASH_MEMORY` are worth a warning, however far apart.
const MANY_CRASHES: usize = 3;
const CRASH_MEMORY: SignedDuration = SignedDuration::from_hours(24);

/// Its times are the server's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    clock: Option<(String, Timestamp)>,
    crash_count: Option<i64>,
    /// The latest ones that no alert has covered.
    crashes: Vec<Timestamp>,
}

impl History {
    /// Adds to `reading` what the earlier rounds prove.
    pub fn judge(&mut self, reading: &mut Reading) {
        let stood = self.standstill(&reading.vitals);
        let crashed = self.crash(&reading.vitals);
        let findings: Vec<_> = stood.into_iter().chain(crashed).collect();
        if !findings.is_empty() && !matches!(reading.sign, Sign::Bad(..)) {
            reading.sign = Sign::Bad(findings, Proof::Strong);
        }
        if reading.vitals.crashes.is_some() {
            reading.warnings.push((CRASHES.into(), self.crashes_of_the_day(&reading.vitals)));
        }
    }

    pub fn forget_crashes(&mut self) {
        self.crashes.clear();
    }

    fn standstill(&mut self, vitals: &Vitals) -> Option<Finding> {
        let before = self.clock.take();
        let (clock, now) = vitals.running_clock.clone().zip(vitals.server_time)?;
        let since = before.filter(|it| it.0 == clock).map_or(now, |it| it.1.min(now));
        let (clock, _) = self.clock.insert((clock, since));
        let stood = now.duration_since(since);
        (stood >= STANDSTILL).then(|| Finding {
            check: "world-progress".into(),
            kind: Kind::Failure,
            cause: format!(
                "the game ticks, but its clock has stood at {clock} for {}, with players online",
                length(stood)
            ),
            fix: vitals.restart_it.clone(),
            restart: Some(Restart::HelpsButLosesTheDay),
        })
    }

    fn crash(&mut self, vitals: &Vitals) -> Option<Finding> {
        let (count, now) = vitals.crashes.zip(vitals.server_time)?;
        self.crashes.retain(|at| now.duration_since(*at).abs() < CRASH_MEMORY);
        self.crash_count.replace(count).filter(|before| *before < count)?;
        self.crashes.insert(0, now);
        self.crashes.truncate(MANY_CRASHES);
        Some(crashing(
            vitals,
            Kind::Failure,
            format!("the server keeps crashing: {count} restarts"),
        ))
    }

    fn crashes_of_the_day(&self, vitals: &Vitals) -> Sign {
        if self.crashes.len() < MANY_CRASHES {
            return Sign::Good;
        }
        let cause = format!("the server crashed and came back {MANY_CRASHES} times within a day");
        Sign::Bad(vec![crashing(vitals, Kind::Warning, cause)], Proof::Weak)
    }
}

fn crashing(vitals: &Vitals, kind: Kind, cause: String) -> Finding {
    let fix = vitals.read_its_log.clone();
    Finding { check: CRASHES.into(), kind, cause, fix, restart: Some(Restart::DoesNotHelp) }
}
