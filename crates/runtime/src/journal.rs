//! The calls that the fakes answered, with the behaviours that shaped each answer.

use crate::{Cites, Secrets, Service};
use compact_str::CompactString;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::{collections::VecDeque, sync::Arc, time::Duration};
use tokio::sync::Notify;

/// The journal keeps the newest calls, and counts those that it drops.
const CAPACITY: usize = 10_000;
/// A longer path or query is cut, which bounds the journal's memory.
const MAX_TEXT_LENGTH: usize = 2048;

/// As stored: nothing is allocated, formatted or masked while a request waits.
pub struct Entry {
    pub service: Service,
    pub method: CompactString,
    pub path: CompactString,
    pub query: CompactString,
    pub status: u16,
    pub at: Duration,
    pub took: Duration,
    pub cites: SmallVec<[Cites; 4]>,
}

pub fn bounded(text: &str) -> CompactString {
    // Cut back to a separator, so that no half of a secret is left for the masking to miss.
    let Some(head) = text
        .get(..text.floor_char_boundary(MAX_TEXT_LENGTH))
        .filter(|head| head.len() < text.len())
    else {
        return text.into();
    };
    compact_str::format_compact!(
        "{}…",
        &head[..head.rfind(['/', '&', '=', ' ']).map_or(0, |at| at + 1)]
    )
}

/// One answered call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[warn(missing_docs)]
pub struct Call {
    /// Counts from 1, in the order in which calls ended.
    pub seq: u64,
    /// Who answered it.
    pub service: Service,
    /// An HTTP method, or the kind of another input, such as `CONSOLE`.
    pub method: String,
    /// With secrets masked.
    pub path: String,
    /// Without the `?`, and with secrets masked.
    pub query: String,
    /// 0 when no answer was sent.
    pub status: u16,
    /// When it arrived, on the fake's clock.
    pub at_ms: u64,
    /// How long the answer took, on the fake's clock.
    pub took_ms: u64,
    /// The ledger's ids of the behaviours that shaped the answer.
    pub behaviours: Vec<String>,
}

/// One line. A caller's control characters are escaped, so it is safe on a terminal.
impl std::fmt::Display for Call {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { seq, service, method, path, query, status, .. } = self;
        let mark = if query.is_empty() { "" } else { "?" };
        write!(
            formatter,
            "{seq:>5} {service:<6} {status:>3} {}",
            crate::printable(&format!("{method} {path}{mark}{query}"))
        )
    }
}

/// Selects calls. What is left out matches everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[warn(missing_docs)]
pub struct CallFilter {
    /// Who answered.
    pub service: Option<Service>,
    /// In any letter case.
    pub method: Option<String>,
    /// The whole path, or its start followed by `*`.
    pub path: Option<String>,
    /// The status of the answer.
    pub status: Option<u16>,
    /// Only calls with a higher `seq`.
    pub after: u64,
}

/// `pattern` is a whole path, or its start followed by `*`.
pub(crate) fn path_matches(pattern: &str, path: &str) -> bool {
    pattern.strip_suffix('*').map_or(path == pattern, |start| path.starts_with(start))
}

impl CallFilter {
    fn admits(&self, entry: &Entry) -> bool {
        self.service.is_none_or(|service| service == entry.service)
            && self.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&entry.method))
            && self.path.as_ref().is_none_or(|path| path_matches(path, &entry.path))
            && self.status.is_none_or(|status| status == entry.status)
    }
}

#[derive(Default)]
struct Ring {
    entries: VecDeque<Entry>,
    /// The `seq` of the call before the oldest kept one.
    before_first: u64,
    dropped: u64,
    /// What the calls that are gone had cited.
    cited_before: Vec<Cites>,
    /// The `seq` of the last call that the fakes made to each other while booting.
    boot_ended_at: u64,
}

impl Ring {
    fn retire_oldest(&mut self) {
        self.before_first += 1;
        let oldest = self.entries.pop_front().filter(|_| self.before_first > self.boot_ended_at);
        for cites in oldest.into_iter().flat_map(|entry| entry.cites) {
            // By address, which is quick; a twin at another address does no harm.
            if !self.cited_before.iter().any(|known| std::ptr::eq(known.ids(), cites.ids())) {
                self.cited_before.push(cites);
            }
        }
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
    secrets: Arc<Secrets>,
    pub(crate) grown: Notify,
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
        ring.entries.push_back(entry);
        drop(ring);
        self.grown.notify_waiters();
    }

    pub fn calls(&self, filter: &CallFilter) -> Vec<Call> {
        self.ring.lock().matching(filter).map(|(entry, seq)| self.present(entry, seq)).collect()
    }

    pub fn count(&self, filter: &CallFilter) -> usize {
        self.ring.lock().matching(filter).count()
    }

    pub fn last_seq(&self) -> u64 {
        let ring = self.ring.lock();
        ring.before_first + ring.entries.len() as u64
    }

    pub(crate) fn holds_all_after(&self, seq: u64) -> bool {
        let ring = self.ring.lock();
        ring.dropped == 0 || seq >= ring.before_first
    }

    /// How many calls fell out of the ring since the start or the last reset.
    pub fn dropped(&self) -> u64 {
        self.ring.lock().dropped
    }

    pub(crate) fn note_boot_ended(&self) {
        let last = self.last_seq();
        self.ring.lock().boot_ended_at = last;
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

    pub(crate) fn clear(&self) {
        let mut ring = self.ring.lock();
        while !ring.entries.is_empty() {
            ring.retire_oldest();
        }
        ring.dropped = 0;
    }

    fn present(&self, entry: &Entry, seq: u64) -> Call {
        let mut behaviours = Vec::<String>::new();
        for id in entry.cites.iter().flat_map(|cites| cites.ids()) {
            if !behaviours.iter().any(|known| known == id) {
                behaviours.push((*id).to_owned());
            }
        }
        Call {
            seq,
            service: entry.service,
            method: self.secrets.mask(&entry.method),
            path: self.secrets.mask_url_part(&entry.path),
            query: self.secrets.mask_query(&entry.query),
            status: entry.status,
            at_ms: entry.at.as_millis() as u64,
            took_ms: entry.took.as_millis() as u64,
            behaviours,
        }
    }
}
