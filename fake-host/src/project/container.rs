//! One of Docker's containers.

use super::{Aliases, Kind, Slot, Spec};
use jiff::Timestamp;
use parking_lot::Mutex;
use runtime::{LogLine, Status};
use std::sync::Arc;

/// A piece of what a toolbox's command wrote.
pub(crate) struct Printed {
    /// On the true clock.
    pub at: Timestamp,
    pub is_error: bool,
    pub bytes: Vec<u8>,
}

pub(crate) struct Container {
    pub id: String,
    pub spec: Spec,
    pub slot: Arc<Slot>,
    /// On the true clock.
    pub created: Timestamp,
    pub name: Mutex<String>,
    pub aliases: Mutex<Aliases>,
    /// A toolbox has this for a log, since its callers read exact bytes from two streams.
    pub printed: Mutex<Vec<Printed>>,
    /// What it shows while another container has the fake.
    past: Mutex<(Status, Vec<LogLine>)>,
}

impl Container {
    pub fn new(
        slot: &Arc<Slot>,
        id: String,
        name: String,
        spec: Spec,
        aliases: Aliases,
        created: Timestamp,
    ) -> Arc<Self> {
        let (slot, name, aliases) = (slot.clone(), name.into(), aliases.into());
        let (printed, past) = Default::default();
        Arc::new(Self { id, spec, slot, created, name, aliases, printed, past })
    }

    pub fn kind(&self) -> Kind {
        self.slot.kind
    }

    pub fn fake(&self) -> &Arc<runtime::Container> {
        &self.slot.fake
    }

    pub fn name(&self) -> String {
        self.name.lock().clone()
    }

    pub fn short_id(&self) -> &str {
        &self.id[..12]
    }

    pub fn hostname(&self) -> &str {
        self.spec.hostname.as_deref().unwrap_or(self.short_id())
    }

    /// Whether Docker's DNS gives its address for this name.
    pub fn answers_to(&self, host: &str) -> bool {
        [&self.name(), self.short_id(), self.hostname(), &self.slot.ip.to_string()].contains(&host)
            || self.aliases.lock().values().flatten().any(|alias| alias == host)
    }

    pub fn has_the_fake(&self) -> bool {
        self.slot.occupant.lock().as_ref() == Some(&self.id)
    }

    /// Keeps its state and its log, and leaves the fake to another container.
    pub fn give_up_the_fake(&self) {
        if self.has_the_fake() {
            *self.past.lock() = (self.status(), self.log_since(0));
            *self.slot.occupant.lock() = None;
        }
    }

    pub fn status(&self) -> Status {
        if self.has_the_fake() { self.fake().status() } else { self.past.lock().0.clone() }
    }

    /// Docker counts the wait for a restart as running.
    pub fn is_up(&self) -> bool {
        let status = self.status();
        status.running || status.restarting
    }

    /// The last lines of its log.
    pub fn log_tail(&self, count: u64) -> Vec<LogLine> {
        let end = if self.has_the_fake() {
            self.fake().log.end()
        } else {
            self.past.lock().1.last().map_or(0, |last| last.number + 1)
        };
        self.log_since(end.saturating_sub(count))
    }

    fn log_since(&self, number: u64) -> Vec<LogLine> {
        if self.has_the_fake() {
            return self.fake().log.since(number);
        }
        self.past.lock().1.iter().filter(|line| line.number >= number).cloned().collect()
    }
}
