//! The mod's two kinds of output: SMAPI's log lines, and `SDVD_EVENT` lines.

use crate::{environment::is_test_mode, json};
use farm::Level;
use jiff::Timestamp;
use runtime::{Cites, Process, printable};
use serde::Serialize;
use serde_json::{Value, json};
use std::time::Duration;

pub const EVENT_PREFIX: &str = "SDVD_EVENT ";
const MOD: &str = "JunimoServer";

#[derive(Clone)]
pub struct ModLog {
    process: Process,
    events_wanted: bool,
}

impl ModLog {
    pub fn new(process: &Process) -> Self {
        Self { process: process.clone(), events_wanted: is_test_mode(process) }
    }

    pub fn line(&self, level: Level, cites: Cites, text: impl AsRef<str>) {
        self.line_from(MOD, level, cites, text);
    }

    /// `_cites` makes each caller name the behaviours behind its line.
    pub fn line_from(&self, source: &str, level: Level, _cites: Cites, text: impl AsRef<str>) {
        self.print(self.process.clock().wall(), source, level, text.as_ref());
    }

    /// For a line that was due a while `ago`.
    pub fn line_dated(&self, ago: Duration, level: Level, _cites: Cites, text: String) {
        self.print(self.process.clock().wall() - ago, MOD, level, &text);
    }

    fn print(&self, at: Timestamp, source: &str, level: Level, text: &str) {
        let time = at.strftime("%H:%M:%S");
        let level = ["TRACE", "DEBUG", "INFO", "WARN", "ERROR"][level as usize];
        let head = format!("[{time} {level:<5} {source}] ");
        for line in self.process.shared().secrets.mask(text).split('\n') {
            self.process.container().log.line_at(at, &[head.as_str(), &printable(line)].concat());
        }
    }

    pub fn event(&self, name: &str, data: Value) {
        self.event_of_request(None, name, data);
    }

    pub fn event_of_request(&self, request_id: Option<&str>, name: &str, data: Value) {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Line<'a> {
            ts: String,
            request_id: Option<&'a str>,
            service: &'a str,
            event: &'a str,
            data: Value,
        }
        if self.events_wanted {
            let ts = json::timestamp(self.process.clock().wall());
            let line = Line { ts, request_id, service: "server", event: name, data };
            let line = json::without_nulls(&line).to_string().replace(char::is_control, "\u{fffd}");
            self.process
                .log(format!("{EVENT_PREFIX}{}", self.process.shared().secrets.mask(&line)));
        }
    }

    /// Boot takes no time here, so neither do its phases.
    pub fn phase(&self, phase: &str) {
        self.event("mod_phase", json!({ "phase": phase, "phaseMs": 0, "bootMs": 0 }));
    }
}

pub fn whole_ms(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
