//! The calls that the fakes answered, with their contents and the behaviours that shaped each answer.

mod call;
mod chat;
mod entry;
mod filter;

pub use call::{Call, CallRequest, CallResponse, WS, WS_OUT};
pub use chat::{Chat, ChatLine};
pub use entry::{Entry, Input, Key};
pub use filter::CallFilter;

pub(crate) use entry::Kept;
pub(crate) use filter::{path_matches, values_of};

use crate::{Cites, Secrets};
use parking_lot::Mutex;
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::{Notify, futures::Notified};

/// The journal keeps the newest calls, and counts those that it drops.
const CAPACITY: usize = 10_000;
/// Past this, the oldest calls lose their headers and bodies. They can still be counted.
const MAX_CONTENT_BYTES: usize = 16 << 20;

#[derive(Default)]
struct Ring {
    entries: VecDeque<Entry>,
    /// The `seq` of the call before the oldest kept one.
    before_first: u64,
    dropped: u64,
    /// What the calls that are gone had cited, and the faults that were set.
    cited_before: Vec<Cites>,
    /// The `seq` of the last call that the fakes made to each other while booting.
    boot_ended_at: u64,
    /// The sum of the entries' weights.
    content_bytes: usize,
    /// How many of the oldest entries have lost their contents.
    stripped: usize,
    /// Whether somebody waits for the next call. Waking nobody would cost each call a second lock.
    is_awaited: bool,
}

impl Ring {
    fn retire_oldest(&mut self) {
        let Some(oldest) = self.entries.pop_front() else { return };
        self.before_first += 1;
        self.content_bytes -= oldest.weight();
        self.stripped = self.stripped.saturating_sub(1);
        if self.before_first <= self.boot_ended_at {
            return;
        }
        for &cites in &oldest.cites {
            self.keep_cited(cites);
        }
    }

    fn keep_cited(&mut self, cites: Cites) {
        // By address, which is quick; a twin at another address does no harm.
        if !self.cited_before.iter().any(|known| std::ptr::eq(known.ids(), cites.ids())) {
            self.cited_before.push(cites);
        }
    }

    fn strip_oldest(&mut self) {
        let entry = &mut self.entries[self.stripped];
        self.content_bytes -= entry.weight();
        entry.strip();
        self.stripped += 1;
    }

    fn matching(&self, filter: &CallFilter) -> impl Iterator<Item = (&Entry, u64)> {
        let skipped = filter.after.saturating_sub(self.before_first).min(self.entries.len() as u64);
        let numbered =
            self.entries.range(skipped as usize..).zip(self.before_first + skipped + 1..);
        numbered.filter(|(entry, _)| filter.admits(entry))
    }
}

pub struct Journal {
    ring: Mutex<Ring>,
    pub(crate) secrets: Arc<Secrets>,
    grown: Notify,
}

impl Journal {
    pub(crate) fn new(secrets: Arc<Secrets>) -> Self {
        Self { ring: Mutex::default(), secrets, grown: Notify::new() }
    }

    pub fn push(&self, entry: Entry) {
        let mut ring = self.ring.lock();
        if ring.entries.len() == CAPACITY {
            ring.retire_oldest();
            ring.dropped += 1;
        }
        ring.content_bytes += entry.weight();
        ring.entries.push_back(entry);
        while ring.content_bytes > MAX_CONTENT_BYTES {
            ring.strip_oldest();
        }
        if std::mem::take(&mut ring.is_awaited) {
            drop(ring);
            self.grown.notify_waiters();
        }
    }

    /// Resolves with the first call that ends from now on.
    pub(crate) fn growth(&self) -> Notified<'_> {
        let grown = self.grown.notified();
        self.ring.lock().is_awaited = true;
        grown
    }

    pub fn calls(&self, filter: &CallFilter) -> Vec<Call> {
        let masker = self.secrets.masker();
        self.pick(filter, |entry, seq| Some(Call::of(entry, seq, &masker)))
    }

    /// What `take` makes of each matching entry and its `seq`, oldest first.
    pub(crate) fn pick<T>(
        &self,
        filter: &CallFilter,
        mut take: impl FnMut(&Entry, u64) -> Option<T>,
    ) -> Vec<T> {
        self.ring.lock().matching(filter).filter_map(|(entry, seq)| take(entry, seq)).collect()
    }

    /// The `seq` of the oldest call that is kept, or else of the next one.
    pub fn first_seq(&self) -> u64 {
        self.ring.lock().before_first + 1
    }

    pub fn last_seq(&self) -> u64 {
        let ring = self.ring.lock();
        ring.before_first + ring.entries.len() as u64
    }

    pub(crate) fn holds_all_after(&self, seq: u64) -> bool {
        let ring = self.ring.lock();
        ring.dropped == 0 || seq >= ring.before_first
    }

    /// How many calls fell out of the ring since it was last cleared.
    pub fn dropped(&self) -> u64 {
        self.ring.lock().dropped
    }

    pub(crate) fn note_boot_ended(&self) {
        let last = self.last_seq();
        self.ring.lock().boot_ended_at = last;
    }

    /// A fault shapes later answers through the fake's state, where no handler sees it.
    pub(crate) fn note_fault(&self, cites: Cites) {
        self.ring.lock().keep_cited(cites);
    }

    /// Sorted. Dropped and cleared calls count too, but not those of a boot.
    pub fn behaviours_used(&self) -> Vec<&'static str> {
        let ring = self.ring.lock();
        let since_boot = CallFilter { after: ring.boot_ended_at, ..CallFilter::default() };
        let cites = ring
            .matching(&since_boot)
            .flat_map(|(entry, _)| &entry.cites)
            .chain(&ring.cited_before);
        cites
            .flat_map(|cites| cites.ids())
            .copied()
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The numbers of later calls go on from the last one.
    pub fn clear(&self) {
        let mut ring = self.ring.lock();
        while !ring.entries.is_empty() {
            ring.retire_oldest();
        }
        ring.dropped = 0;
    }
}
