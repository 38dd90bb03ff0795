//! Decides when one watched thing is worth a message. It has no I/O and no clock of its own.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::finding::{Finding, Proof, Sign};
use super::told::{Ended, Streak, Told, extend};

/// Trouble is confirmed once the rounds of the window weigh this much together.
const CONFIRMED: u32 = 15;
const WINDOW: usize = 12;
const GOOD_ROUNDS: u32 = 3;
/// For trouble that has paused before.
const GOOD_ROUNDS_IF_UNSTEADY: u32 = 5;
/// One cause that is told this often in a row is flapping.
const FLAPPING: u32 = 3;
const GOOD_ROUNDS_IF_FLAPPING: u32 = 30;

#[derive(Clone, Copy)]
pub struct Moment {
    /// Never goes back, and never jumps.
    pub now: Timestamp,
    pub is_muted: bool,
}

#[derive(Clone, Copy)]
pub struct Rules {
    pub remind_every: SignedDuration,
    pub max_excused: SignedDuration,
    /// Whether one good round proves a recovery.
    pub trusts_one_round: bool,
}

#[derive(Debug, PartialEq)]
pub enum News {
    Broke { findings: Vec<Finding>, lasted: SignedDuration, is_flapping: bool },
    Changed { findings: Vec<Finding>, lasted: SignedDuration },
    Reminder { findings: Vec<Finding>, lasted: SignedDuration },
    Recovered { was: Finding, lasted: SignedDuration, began_ago: SignedDuration },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    /// The time and weight of the latest rounds, from the first bad one among them.
    window: VecDeque<(Timestamp, u32)>,
    excused_since: Option<Timestamp>,
    incident: Option<Incident>,
    last_ended: Option<Ended>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Incident {
    since: Timestamp,
    /// As last seen.
    findings: Vec<Finding>,
    good: Option<Streak>,
    is_unsteady: bool,
    /// `None` while a mute holds the alert back.
    told: Option<Told>,
}

impl Alarm {
    pub fn is_open(&self) -> bool {
        self.incident.is_some()
    }

    pub fn is_told(&self) -> bool {
        self.incident.as_ref().is_some_and(|it| it.told.is_some())
    }

    pub fn observe(&mut self, sign: Sign, moment: Moment, rules: Rules) -> Option<News> {
        let now = moment.now;
        let sign = self.without_stale_excuse(sign, now, rules.max_excused);
        if self.incident.is_none() {
            self.incident = Some(self.confirm(&sign, now)?);
        }
        let incident = self.incident.as_mut()?;
        match &sign {
            Sign::Good => return self.recover(now, rules),
            Sign::Bad(findings, _) => {
                incident.is_unsteady |= incident.good.take().is_some();
                incident.findings.clone_from(findings);
            }
            Sign::Excused(_) => return None,
            Sign::Unseen => {}
        }
        if moment.is_muted || incident.good.is_some() {
            return None;
        }
        let (findings, lasted) = (incident.findings.clone(), now.duration_since(incident.since));
        let Some(told) = &mut incident.told else {
            let told = Told::new(&findings, self.last_ended.as_ref(), now)?;
            let is_flapping = incident.told.insert(told).times >= FLAPPING;
            return Some(News::Broke { findings, lasted, is_flapping });
        };
        let news = if told.has_new_cause(&findings, now) {
            News::Changed { findings, lasted }
        } else if now.duration_since(told.at) >= rules.remind_every {
            News::Reminder { findings, lasted }
        } else {
            return None;
        };
        told.note(&incident.findings, now);
        Some(news)
    }

    /// For trouble that another message has named already.
    pub fn told_of(finding: Finding, now: Timestamp) -> Self {
        let findings = vec![finding];
        let told = Told::new(&findings, None, now);
        let incident = Incident { since: now, findings, good: None, is_unsteady: false, told };
        Self { incident: Some(incident), ..Self::default() }
    }

    fn without_stale_excuse(&mut self, sign: Sign, now: Timestamp, most: SignedDuration) -> Sign {
        match sign {
            Sign::Excused(finding)
                if now.duration_since(*self.excused_since.get_or_insert(now)) >= most =>
            {
                Sign::Bad(vec![finding], Proof::Weak)
            }
            Sign::Excused(_) | Sign::Unseen => sign,
            // A boot that ends in a failure dates that failure.
            Sign::Bad(..) if !self.is_open() => sign,
            Sign::Good | Sign::Bad(..) => {
                self.excused_since = None;
                sign
            }
        }
    }

    fn confirm(&mut self, sign: &Sign, now: Timestamp) -> Option<Incident> {
        let weight = match sign {
            Sign::Bad(_, Proof::Weak) => CONFIRMED / 5,
            Sign::Bad(_, Proof::Strong) => CONFIRMED / 3,
            Sign::Bad(_, Proof::Final) => CONFIRMED,
            _ => 0,
        };
        self.window.push_back((now, weight));
        while self.window.len() > WINDOW || self.window.front().is_some_and(|it| it.1 == 0) {
            self.window.pop_front();
        }
        if weight == 0 || self.window.iter().map(|it| it.1).sum::<u32>() < CONFIRMED {
            return None;
        }
        let window = std::mem::take(&mut self.window);
        let began = window.front()?.0;
        Some(Incident {
            since: self.excused_since.map_or(began, |since| since.min(began)),
            findings: sign.findings().to_vec(),
            good: None,
            is_unsteady: window.iter().any(|it| it.1 == 0),
            told: None,
        })
    }

    fn recover(&mut self, now: Timestamp, rules: Rules) -> Option<News> {
        let incident = self.incident.as_mut()?;
        let needed = match &incident.told {
            _ if rules.trusts_one_round => 1,
            Some(told) if told.times >= FLAPPING => GOOD_ROUNDS_IF_FLAPPING,
            _ if incident.is_unsteady => GOOD_ROUNDS_IF_UNSTEADY,
            _ => GOOD_ROUNDS,
        };
        let good = extend(&mut incident.good, now);
        let incident = self.incident.take_if(|_| good.rounds >= needed)?;
        let Told { first, times, .. } = incident.told?;
        self.last_ended = Some(Ended { check: first.check.clone(), at: now, times });
        let [lasted, began_ago] = [good.since, now].map(|it| it.duration_since(incident.since));
        Some(News::Recovered { was: first, lasted, began_ago })
    }
}
