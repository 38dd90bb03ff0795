mod deciding;
mod on_fakes;
mod rig;
mod warnings;

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use smoke_core::judge::Restart;
use smoke_core::state::StateDir;

use super::alarm::Moment;
use super::finding::{Finding, Kind, Proof, Sign};
use super::ledger::Ledger;
use super::reading::{Reading, Vitals};
use super::{SteadyClock, mute};
use crate::notify::Message;

const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const DAY: usize = 24 * 60;

fn finding(check: &str, kind: Kind) -> Finding {
    let restart = (kind == Kind::Failure).then_some(Restart::HelpsButLosesTheDay);
    Finding {
        check: check.into(),
        kind,
        cause: format!("{check} is off"),
        fix: "Mend it.".into(),
        restart,
    }
}

/// One letter for each kind of round.
fn reading(letter: char) -> Reading {
    let failed = |checks: &[&str], proof| {
        Sign::Bad(checks.iter().map(|it| finding(it, Kind::Failure)).collect(), proof)
    };
    let disk_is_low = Sign::Bad(vec![finding("disk-space", Kind::Warning)], Proof::Weak);
    let (sign, disk) = match letter {
        '.' => (Sign::Good, Sign::Good),
        'F' => (failed(&["game-loop"], Proof::Strong), Sign::Good),
        'S' => (failed(&["same-farm"], Proof::Strong), Sign::Good),
        '2' => (failed(&["game-loop", "same-farm"], Proof::Strong), Sign::Good),
        'D' => (failed(&["disk-space"], Proof::Strong), Sign::Unseen),
        'c' => (failed(&["container"], Proof::Weak), Sign::Unseen),
        'b' => (Sign::Excused(finding("boot", Kind::NoVerdict)), Sign::Good),
        '?' => (Sign::Bad(vec![finding("reach", Kind::Silence)], Proof::Weak), Sign::Unseen),
        'w' => (Sign::Good, disk_is_low),
        _ => panic!("{letter}"),
    };
    Reading {
        key: (letter != '?').then(|| "farm".into()),
        label: "vps".into(),
        sign,
        warnings: vec![("disk-space".into(), disk)],
        backup: Sign::Unseen,
        vitals: Vitals::default(),
    }
}

/// A ledger with a round each minute.
#[derive(Default)]
struct Desk {
    ledger: Ledger,
    now: Timestamp,
    is_muted: bool,
    told: Vec<Message>,
}

impl Desk {
    fn round(&mut self, readings: Vec<Reading>) -> String {
        self.now += MINUTE;
        let moment = Moment { now: self.now, is_muted: self.is_muted };
        let messages = self.ledger.observe(readings, moment, 15 * MINUTE);
        self.told.extend(messages.clone());
        messages.iter().map(|it| format!("{:?}", it.status)).collect::<Vec<_>>().join("+")
    }

    /// As in `3:Fail 7:Ok`: the rounds that spoke, counted from 1.
    fn play(&mut self, letters: &str) -> String {
        self.play_with(letters, |_, _| {})
    }

    fn play_with(&mut self, letters: &str, change: impl Fn(usize, &mut Reading)) -> String {
        let mut spoken = Vec::new();
        for (letter, round) in letters.chars().zip(1..) {
            let mut reading = reading(letter);
            change(round, &mut reading);
            let said = self.round(vec![reading]);
            spoken.extend((!said.is_empty()).then(|| format!("{round}:{said}")));
        }
        spoken.join(" ")
    }
}

fn play(letters: &str) -> String {
    Desk::default().play(letters)
}

#[test]
fn the_clock_starts_no_earlier_than_what_is_stored() {
    let [early, late] =
        ["1970-01-02T00:00:00Z", "2027-01-01T00:00:00Z"].map(|it| it.parse().unwrap());
    assert!(SteadyClock::new(early, Some(late)).now() >= late);
    assert!(SteadyClock::new(late, Some(early)).now() >= late);
}

#[test]
fn a_mute_ends_with_its_time_and_when_the_clock_goes_back() {
    let folder = tempfile::tempdir().unwrap();
    let (state, now) = (StateDir::open(folder.path()), Timestamp::now());
    assert!(!mute::is_on(&state, now));
    mute::start(&state, now, Duration::from_secs(30 * 60)).unwrap();
    let is_on = [-1, 0, 29, 30].map(|minutes| mute::is_on(&state, now + minutes * MINUTE));
    assert_eq!(is_on, [false, true, true, false]);
    mute::start(&state, now, Duration::ZERO).unwrap();
    assert!(!mute::is_on(&state, now));
}
