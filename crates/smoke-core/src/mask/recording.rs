//! `recording.jsonl`: what each target showed, masked, and enough to compare it with a fake later.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Checked;
use crate::options::Level;
use crate::reach::{Exchange, Probe, Service};

pub const FILE: &str = "recording.jsonl";
pub const FORMAT: u32 = 1;

/// A `Run` comes first and an `End` last. Entries belong to the `Target` before them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "kebab-case")]
pub enum Entry {
    Run {
        format: u32,
        started: Timestamp,
        level: Level,
    },
    Target {
        target: String,
        build_id: Option<String>,
        fake: bool,
    },
    Http(Exchange),
    Probe(Probe),
    /// Only errors and lines that smoke knows: others may hold what players wrote.
    Log {
        service: Service,
        line: String,
    },
    /// By its usual path in the server's container.
    File {
        path: String,
        text: String,
    },
    /// Counts the entries before it, so that a cut file can be told.
    End {
        entries: usize,
    },
}

pub fn entries(started: Timestamp, level: Level, all: &[Checked]) -> Vec<Entry> {
    let mut entries = vec![Entry::Run { format: FORMAT, started, level }];
    for checked in all {
        let (target, build_id) = (checked.label.clone(), checked.build_id.clone());
        entries.push(Entry::Target { target, build_id, fake: checked.is_fake });
        entries.extend_from_slice(&checked.entries);
    }
    entries.push(Entry::End { entries: entries.len() });
    entries
}
