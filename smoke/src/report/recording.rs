//! `recording.jsonl`: what each target showed, masked, and enough to compare it with a fake later.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::judge::signatures::is_recorded;
use crate::options::Level;
use crate::reach::{Exchange, Service};
use crate::run::{Checked, Run};

pub const FILE: &str = "recording.jsonl";
pub const FORMAT: u32 = 1;

/// A `Run` comes first and an `End` last. Entries belong to the `Target` before them.
#[derive(Debug, Serialize, Deserialize)]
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
    Probe(crate::diff::Probe),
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

pub fn entries(run: &Run) -> Vec<Entry> {
    let mut entries = vec![Entry::Run { format: FORMAT, started: run.started, level: run.level }];
    for Checked { label, facts, .. } in &run.checked {
        let (build_id, fake) = (facts.build_id(), facts.is_fake());
        entries.push(Entry::Target { target: label.clone(), build_id, fake });
        entries.extend(facts.exchanges.iter().cloned().map(Entry::Http));
        entries.extend(facts.probes.iter().cloned().map(Entry::Probe));
        let Some(deployment) = &facts.deployment else { continue };
        let lines = deployment.server.entries().filter(|entry| is_recorded(entry));
        let service = Service::Server;
        entries.extend(lines.map(|line| Entry::Log { service, line: line.text.clone() }));
        entries.extend(deployment.files.iter().filter_map(|(path, text)| {
            Some(Entry::File { path: path.to_string(), text: text.clone().ok()? })
        }));
    }
    entries.push(Entry::End { entries: entries.len() });
    entries
}
