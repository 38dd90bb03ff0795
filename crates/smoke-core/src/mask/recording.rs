//! `recording.jsonl`: what each target showed, masked, and enough to compare it with a fake later.

use std::borrow::Cow;

use jiff::Timestamp;
use junimo_save_file::Outline;
use serde::{Deserialize, Serialize};

use super::Checked;
use crate::options::Level;
use crate::reach::{Exchange, Failure, Greeting, Probe, Service};

pub const FILE: &str = "recording.jsonl";
/// Format 1 lacks `Settings`, `Save` and `GamePort`, and has the settings as a `File`.
pub const FORMAT: u32 = 2;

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
    Settings(SettingsFile),
    Save {
        outcome: Result<Outline, Failure>,
    },
    GamePort {
        outcome: Result<Greeting, Failure>,
    },
    /// Counts the entries before it, so that a cut file can be told.
    End {
        entries: usize,
    },
}

/// Without comments, and in strict JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SettingsFile {
    pub json: String,
    /// It was indented and ended as the mod writes it.
    pub has_the_mods_layout: bool,
    /// The server is known to have read it as it is.
    pub is_in_use: bool,
}

pub fn entries(started: Timestamp, level: Level, all: &[Checked]) -> Vec<Cow<'_, Entry>> {
    let mut entries = vec![Cow::Owned(Entry::Run { format: FORMAT, started, level })];
    for checked in all {
        entries.push(Cow::Owned(checked.heading()));
        entries.extend(checked.entries.iter().map(Cow::Borrowed));
    }
    entries.push(Cow::Owned(Entry::End { entries: entries.len() }));
    entries
}
