//! The sidecar's log lines and its `SDVD_EVENT` lines.

use dotnet::{
    date_time,
    system_text_json::{Escaping, compact},
};
use parking_lot::Mutex;
use runtime::{Cites, Process, cite};
use serde::Serialize;
use std::{collections::BTreeMap, time::Duration};

pub const CITES: Cites = cite!("steam.log-lines", "steam.events");

#[derive(Default)]
struct Stopwatch {
    started: Duration,
    last_line_by_tag: BTreeMap<String, Duration>,
}

pub struct Logger {
    process: Process,
    coloured: bool,
    prints_events: bool,
    stopwatch: Mutex<Stopwatch>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Event<'a, T> {
    ts: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_id: Option<&'a str>,
    service: &'static str,
    event: &'static str,
    data: T,
}

impl Logger {
    pub fn new(process: &Process, coloured: bool) -> Self {
        let prints_events =
            process.env().get("SDVD_ENV").is_some_and(|name| name.eq_ignore_ascii_case("test"));
        Self { process: process.clone(), coloured, prints_events, stopwatch: Mutex::default() }
    }

    /// Prints `[tag] message`, and the time since the last line of that tag.
    pub fn line(&self, tag: &str, message: impl AsRef<str>) {
        let now = self.process.clock().now();
        let since = {
            let mut stopwatch = self.stopwatch.lock();
            stopwatch.last_line_by_tag.insert(tag.to_owned(), now).unwrap_or(stopwatch.started)
        };
        self.print_timed(&format!("[{tag}] {}", message.as_ref()), "+", now.saturating_sub(since));
    }

    pub fn service(&self, message: impl AsRef<str>) {
        self.line("SteamService", message);
    }

    pub fn restart_stopwatch(&self) {
        *self.stopwatch.lock() =
            Stopwatch { started: self.process.clock().now(), ..Stopwatch::default() };
    }

    pub fn total_time(&self) {
        let total = self.process.clock().now().saturating_sub(self.stopwatch.lock().started);
        self.print_timed("[Steam] Total time:", "", total);
    }

    fn print_timed(&self, text: &str, sign: &str, time: Duration) {
        let (blue, plain) =
            if self.coloured { ("\x1b[39;49m\x1b[34m", "\x1b[39;49m") } else { ("", "") };
        // Callers' words reach some lines, and must not steer a terminal or forge a line.
        let text = text.replace(char::is_control, "\u{fffd}");
        self.process.log(format!("{text}{blue} {sign}{:.1}s{plain}", time.as_secs_f64()));
    }

    pub fn event(&self, event: &'static str, request_id: Option<&str>, data: impl Serialize) {
        if self.prints_events {
            let ts = date_time(self.process.clock().wall());
            let event = Event { ts, request_id, service: "steam-auth", event, data };
            self.process.log(format!("SDVD_EVENT {}", compact(&event, Escaping::Default)));
        }
    }
}
