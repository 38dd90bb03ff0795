//! The watch over one target: its lock, its connection, and its ledger on the disk.

use std::fs::{File, TryLockError};

use jiff::{SignedDuration, Timestamp};
use smoke_core::backup::Destination;
use smoke_core::command::Error;
use smoke_core::events::complain;
use smoke_core::options::Options;
use smoke_core::patrol::Patrol;
use smoke_core::reach::{Address, Budget, Unreached};
use smoke_core::state::StateDir;

use super::alarm::Moment;
use super::backups::Backups;
use super::ledger::Ledger;
use super::reading::Reading;
use super::{lock, words};
use crate::notify::Message;

const MAX_EXCUSED: SignedDuration = SignedDuration::from_mins(15);
/// The rounds between two refused logins double up to this. Hosts ban whoever keeps trying.
const MAX_ROUNDS_BETWEEN_LOGINS: u32 = 16;

pub struct Post<'a> {
    pub key: String,
    options: &'a Options,
    state: &'a StateDir,
    patrol: Patrol<'a>,
    backups: Option<Backups<'a>>,
    ledger: Ledger,
    refused: Option<Refused>,
    has_looked: bool,
    is_storing: bool,
    _lock: Option<File>,
}

struct Refused {
    readings: Vec<Reading>,
    pause: u32,
    rounds_left: u32,
}

impl<'a> Post<'a> {
    pub fn open(
        options: &'a Options,
        index: usize,
        state: &'a StateDir,
        backup_to: Option<&'a Destination>,
    ) -> Result<Self, Error> {
        let (key, patrol) = (key(options, index), Patrol::new(options, index));
        let lock = match lock::take(state, &key) {
            Err(TryLockError::WouldBlock) => {
                let (label, folder) = (patrol.label(), state.path().display());
                let why = format!(
                    "another monitor already watches {label}, with the state folder {folder}"
                );
                return Err(Error::Failed(why));
            }
            // A folder that cannot be written to is told when the ledger is stored.
            taken => taken.ok(),
        };
        let ledger = state.load(&key).transpose().unwrap_or_else(|why| {
            complain(format_args!("the monitor starts without its memory: {why}"));
            None
        });
        Ok(Self {
            key,
            options,
            state,
            patrol,
            backups: backup_to.map(|to| Backups::new(to, &options.choice, state)),
            ledger: ledger.unwrap_or_default(),
            refused: None,
            has_looked: false,
            is_storing: true,
            _lock: lock,
        })
    }

    pub fn last_change(&self) -> Option<Timestamp> {
        self.ledger.changed
    }

    pub async fn look(&mut self, budget: &Budget) -> Vec<Reading> {
        if let Some(refused) = self.refused.as_mut().filter(|it| it.rounds_left > 0) {
            refused.rounds_left -= 1;
            return refused.readings.clone();
        }
        let (all, mask) = self.patrol.round(budget.clone()).await;
        let mut readings = Vec::new();
        for judged in &all {
            let mut reading = Reading::of(judged, &mask);
            if let Some((backups, host)) = self.backups.as_mut().zip(self.patrol.host()) {
                reading.backup = backups.keep_up(host, &judged.facts, &mask, budget).await;
            }
            if !self.has_looked && !budget.is_interrupted() {
                complain(words::first_look(&reading));
            }
            readings.push(reading);
        }
        self.has_looked = true;
        let is_refused = all
            .iter()
            .any(|it| matches!(it.facts.unreached, Some(Unreached::Ssh(..) | Unreached::Sudo(_))));
        let pause = self.refused.take().map_or(1, |it| MAX_ROUNDS_BETWEEN_LOGINS.min(2 * it.pause));
        self.refused =
            is_refused.then(|| Refused { readings: readings.clone(), pause, rounds_left: pause });
        readings
    }

    pub fn decide(&mut self, readings: Vec<Reading>, moment: Moment) -> Vec<Message> {
        let limit = self.options.boot_limit.and_then(|limit| limit.try_into().ok());
        self.ledger.observe(readings, moment, limit.unwrap_or(MAX_EXCUSED))
    }

    /// A disk that is full is told once. The ledger then lives in memory, until there is room.
    pub fn store(&mut self) {
        let stored = self.state.store(&self.key, &self.ledger);
        if let Some(why) = stored.as_ref().err().filter(|_| self.is_storing) {
            let folder = self.state.path().display();
            complain(format_args!(
                "nothing can be remembered in {folder}: {why}. The monitor goes on, but cannot tell a lost farm; see SMOKE_STATE_DIR"
            ));
        }
        self.is_storing = stored.is_ok();
    }
}

/// Private. Two monitors may share a host if each has its own deployment.
fn key(options: &Options, index: usize) -> String {
    let (target, choice) = (&options.targets[index], &options.choice);
    let daemon =
        std::env::var("DOCKER_HOST").ok().filter(|_| matches!(target.address, Address::Docker));
    let parts =
        [Some(target.identity()), daemon, choice.deployment.clone(), choice.container.clone()];
    parts.map(Option::unwrap_or_default).join(" ")
}
