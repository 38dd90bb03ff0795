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
const LONGEST_TEXT: usize = 2048;

/// As stored: nothing is allocated, formatted or masked while a request waits.
pub(crate) struct Entry {
    pub service: Service,
    pub method: CompactString,
    pub path: CompactString,
    pub query: CompactString,
    pub status: u16,
    pub at: Duration,
    pub took: Duration,
    pub cites: SmallVec<[Cites; 4]>,
}

pub(crate) fn bounded(text: &str) -> CompactString {
    // Cut back to a separator, so that no half of a secret is left for the masking to miss.
    let Some(head) =
        text.get(..text.floor_char_boundary(LONGEST_TEXT)).filter(|head| head.len() < text.len())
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
pub struct Call {
    /// Counts from 1, in the order in which calls ended.
    pub seq: u64,
    pub service: Service,
    /// An HTTP method, or the kind of another input, such as `CONSOLE`.
    pub method: String,
    pub path: String,
    pub query: String,
    /// 0 when no answer was sent.
    pub status: u16,
    /// When it arrived, on the fake's clock.
    pub at_ms: u64,
    pub took_ms: u64,
    pub behaviours: Vec<String>,
}

/// Selects calls. What is left out matches everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallFilter {
    pub service: Option<Service>,
    pub method: Option<String>,
    /// The whole path, or its start followed by `*`.
    pub path: Option<String>,
    pub status: Option<u16>,
    /// Only calls with a higher `seq`.
    pub after: u64,
}

impl CallFilter {
    fn admits(&self, entry: &Entry) -> bool {
        let path_fits = |path: &String| {
            path.strip_suffix('*').map_or(entry.path == path, |start| entry.path.starts_with(start))
        };
        self.service.is_none_or(|service| service == entry.service)
            && self.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&entry.method))
            && self.path.as_ref().is_none_or(path_fits)
            && self.status.is_none_or(|status| status == entry.status)
    }
}

#[derive(Default)]
struct Ring {
    entries: VecDeque<Entry>,
    /// The `seq` of the call before the oldest kept one.
    before_first: u64,
    dropped: u64,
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

    pub(crate) fn push(&self, entry: Entry) {
        let mut ring = self.ring.lock();
        if ring.entries.len() == CAPACITY {
            ring.entries.pop_front();
            ring.before_first += 1;
            ring.dropped += 1;
        }
        ring.entries.push_back(entry);
        drop(ring);
        self.grown.notify_waiters();
    }

    pub fn calls(&self, filter: &CallFilter) -> Vec<Call> {
        let ring = self.ring.lock();
        let numbered = ring.entries.iter().zip(ring.before_first + 1..);
        let wanted = numbered.filter(|(entry, seq)| *seq > filter.after && filter.admits(entry));
        wanted.map(|(entry, seq)| self.present(entry, seq)).collect()
    }

    /// How many calls fell out of the ring since the start or the last reset.
    pub fn dropped(&self) -> u64 {
        self.ring.lock().dropped
    }

    pub(crate) fn clear(&self) {
        let mut ring = self.ring.lock();
        *ring =
            Ring { before_first: ring.before_first + ring.entries.len() as u64, ..Ring::default() };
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
