//! What happens during a run: shown as it happens, and kept for `infrastructure.jsonl`.

use std::io::{IsTerminal, Write};

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::Serialize;

use crate::escape;

const CLEAR_LINE: &str = "\r\x1b[2K";

/// Tells the caller of trouble on their own machine. No file keeps it.
pub fn complain(trouble: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "smoke: {}", escape::printable(&trouble.to_string()));
}

/// Has the fields and event names of upstream's harness.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub format: u32,
    pub ts: Timestamp,
    pub run_ms: i64,
    pub service: &'static str,
    pub event: &'static str,
    pub data: Data,
}

#[derive(Clone, Debug, Serialize)]
pub struct Data {
    pub target: String,
    pub detail: String,
}

pub struct Events {
    pub(crate) started: Timestamp,
    is_silent: bool,
    /// On a terminal each event overwrites the one before.
    is_live: bool,
    kept: Mutex<Vec<Event>>,
}

impl Events {
    pub fn new(started: Timestamp) -> Self {
        let is_live = std::io::stderr().is_terminal()
            && anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never;
        Self { started, is_silent: false, is_live, kept: Mutex::default() }
    }

    /// For a round of the monitor, which would print the same lines for ever.
    pub(crate) fn silent(started: Timestamp) -> Self {
        Self { started, is_silent: true, is_live: false, kept: Mutex::default() }
    }

    pub(crate) fn complain(&self, trouble: impl std::fmt::Display) {
        if !self.is_silent {
            complain(trouble);
        }
    }

    /// `target` is a label, and `detail` holds nothing private.
    pub fn emit(&self, event: &'static str, target: &str, detail: impl Into<String>) {
        self.note(event, target, detail.into(), false);
    }

    /// For what the user needs while the run goes on: no later event overwrites it.
    pub(crate) fn announce(&self, event: &'static str, target: &str, detail: String) {
        self.note(event, target, detail, true);
    }

    fn note(&self, event: &'static str, target: &str, detail: String, stays: bool) {
        if self.is_silent {
            return;
        }
        let ts = Timestamp::now();
        let elapsed = ts.duration_since(self.started);
        let line = format!("{:5.1}s {target}: {detail}", elapsed.as_secs_f32());
        let line = escape::printable(&line);
        let _ = match self.is_live {
            _ if crate::reach::is_asking() => Ok(()),
            true if stays => writeln!(std::io::stderr(), "{CLEAR_LINE}{line}"),
            true => write!(std::io::stderr(), "{CLEAR_LINE}{line:.79}"),
            false => writeln!(std::io::stderr(), "{line}"),
        };
        let data = Data { target: target.to_owned(), detail };
        let run_ms = elapsed.as_millis() as i64;
        self.kept.lock().push(Event { format: 1, ts, run_ms, service: "smoke", event, data });
    }

    pub fn finish(self) -> Vec<Event> {
        if self.is_live {
            let _ = write!(std::io::stderr(), "{CLEAR_LINE}");
        }
        self.kept.into_inner()
    }
}
