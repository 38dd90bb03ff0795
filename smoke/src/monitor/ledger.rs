//! All that the monitor remembers of one target: a round's readings go in, and messages come out.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use smoke_core::state::Record;

use super::alarm::{Alarm, Moment, News, Rules};
use super::finding::Sign;
use super::history::History;
use super::reading::Reading;
use super::words;
use crate::notify::Message;

const DAY: SignedDuration = SignedDuration::from_hours(24);
const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);
/// Their warnings end in a failure, so they are repeated daily.
const RUNNING_OUT: [&str; 2] = ["disk-space", "steam-login"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// By the key of a deployment, or the empty one while the host has shown none.
    farms: BTreeMap<String, Farm>,
    /// No stored time of the monitor's is later.
    pub changed: Option<Timestamp>,
}

impl Record for Ledger {
    const FOLDER: &str = "monitors";
    const FORMAT: u32 = 1;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Farm {
    health: Alarm,
    warnings: BTreeMap<String, Warning>,
    backup: Alarm,
    history: History,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Warning {
    alarm: Alarm,
    /// What a fault left behind. Its recovery named it, and its end is no news.
    is_leftover: bool,
}

impl Ledger {
    /// A boot or a change of day may hide the farm for `max_excused`.
    pub fn observe(
        &mut self,
        readings: Vec<Reading>,
        moment: Moment,
        max_excused: SignedDuration,
    ) -> Vec<Message> {
        let rules = Rules { remind_every: DAY, max_excused, trusts_one_round: false };
        let before = self.farms.clone();
        let mut messages = Vec::new();
        for (key, reading) in self.assign(readings) {
            messages.extend(self.farms.entry(key).or_default().observe(reading, moment, rules));
        }
        // A host that is lost is one message, however many farms it has.
        messages.dedup_by(|one, other| one.text == other.text);
        if self.farms != before {
            self.changed = Some(moment.now);
        }
        messages
    }

    /// A verdict on the host goes to all its farms. A new name takes over from one that is gone,
    /// so that an alert gets its recovery.
    fn assign(&mut self, readings: Vec<Reading>) -> Vec<(String, Reading)> {
        if let Some(of_host) = readings.iter().find(|it| it.key.is_none()) {
            if self.farms.is_empty() {
                return vec![(String::new(), of_host.clone())];
            }
            return self.farms.keys().map(|key| (key.clone(), of_host.clone())).collect();
        }
        let keyed: Vec<_> =
            readings.into_iter().map(|it| (it.key.clone().unwrap_or_default(), it)).collect();
        let is_gone = |key: &String, _: &mut Farm| keyed.iter().all(|it| it.0 != *key);
        let mut gone: Vec<_> = self.farms.extract_if(.., is_gone).map(|it| it.1).collect();
        for (key, _) in &keyed {
            self.farms.entry(key.clone()).or_insert_with(|| gone.pop().unwrap_or_default());
        }
        keyed
    }
}

impl Farm {
    fn observe(&mut self, mut reading: Reading, moment: Moment, rules: Rules) -> Vec<Message> {
        self.history.judge(&mut reading);
        let mut messages = Vec::new();
        let is_calm = !matches!(reading.sign, Sign::Bad(..)) && !self.health.is_open();
        if let Some(news) = self.health.observe(reading.sign.clone(), moment, rules) {
            let mut message = words::of_farm(&reading, &news);
            if matches!(news, News::Recovered { .. }) {
                message.text += &self.take_leftovers(&reading, moment.now);
            }
            messages.push(message);
        }
        if self.health.is_open() {
            self.history.forget_crashes();
        }
        if self.health.is_told() {
            // A warning that has come true ends with the failure.
            let failed = reading.sign.findings();
            self.warnings.retain(|check, _| failed.iter().all(|it| it.check != *check));
        }
        // While the farm is down, a warning would only be one of its effects.
        let for_warnings = Moment { is_muted: moment.is_muted || !is_calm, ..moment };
        for (check, sign) in &reading.warnings {
            let warning = self.warnings.entry(check.clone()).or_default();
            let remind_every = if RUNNING_OUT.contains(&check.as_str()) { DAY } else { WEEK };
            let news = warning.observe(sign.clone(), for_warnings, Rules { remind_every, ..rules });
            messages.extend(news.map(|news| words::of_warning(&reading.label, &news)));
        }
        let rules = Rules { trusts_one_round: true, ..rules };
        let news = self.backup.observe(reading.backup, moment, rules);
        messages.extend(news.map(|news| words::of_backup(&reading.label, &news)));
        messages
    }

    /// The warnings that nobody has been told of, as lines for the recovery's message.
    fn take_leftovers(&mut self, reading: &Reading, now: Timestamp) -> String {
        let mut lines = String::new();
        for finding in reading.warnings.iter().flat_map(|(_, sign)| sign.findings()) {
            let warning = self.warnings.entry(finding.check.clone()).or_default();
            if !warning.alarm.is_told() {
                lines += &words::leftover(finding);
                *warning =
                    Warning { alarm: Alarm::told_of(finding.clone(), now), is_leftover: true };
            }
        }
        lines
    }
}

impl Warning {
    fn observe(&mut self, sign: Sign, moment: Moment, rules: Rules) -> Option<News> {
        // A check that was skipped may have been mended meanwhile.
        let moment = Moment { is_muted: moment.is_muted || sign == Sign::Unseen, ..moment };
        let news = self.alarm.observe(sign, moment, rules)?;
        let was_leftover = std::mem::take(&mut self.is_leftover);
        Some(news).filter(|news| !(was_leftover && matches!(news, News::Recovered { .. })))
    }
}
