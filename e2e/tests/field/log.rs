//! A container's log, as a case rewrites it and the real image's supervisor would print it.

use crate::case::{LogEdits, LogEntry};
use jiff::{SignedDuration, Timestamp};
use regex_lite::Regex;

pub type Line = (Timestamp, String);

pub fn seconds(count: f64) -> SignedDuration {
    SignedDuration::from_secs_f64(count)
}

/// Docker's form of a time.
pub fn stamp(at: Timestamp) -> String {
    format!("{at:.9}")
}

pub fn edit(mut lines: Vec<Line>, edits: &LogEdits, started: Timestamp) -> Vec<Line> {
    if let Some(entries) = &edits.replace {
        lines = expand(entries, started);
    }
    if let Some(last) = &edits.until {
        lines.truncate(1 + lines.iter().position(|(_, text)| text.contains(last)).expect(last));
    }
    if let Some(pattern) = &edits.drop {
        let pattern = Regex::new(pattern).unwrap();
        lines.retain(|(_, text)| !pattern.is_match(text));
    }
    lines.extend(expand(&edits.append, lines.last().map_or(started, |(at, _)| *at)));
    lines
}

fn expand(entries: &[LogEntry], mut at: Timestamp) -> Vec<Line> {
    let mut expanded = Vec::new();
    for entry in entries {
        let (lines, times, every, ago) = match entry {
            LogEntry::Line(line) => (std::slice::from_ref(line), 1, 0.0, None),
            LogEntry::Block { lines, times, every, ago } => {
                (&lines[..], times.unwrap_or(1), every.unwrap_or(0.0), *ago)
            }
        };
        if let Some(ago) = ago {
            at = Timestamp::now() - seconds(ago + every * f64::from(times));
        }
        for _ in 0..times {
            at += seconds(every);
            let time = at.strftime("%H:%M:%S").to_string();
            expanded.extend(lines.iter().map(|text| (at, text.replace("{t}", &time))));
        }
    }
    expanded
}

/// Gives each line that has no tag the game's, and SMAPI's colour for its level.
pub fn supervise(lines: &mut [Line]) {
    const TAGS: [&str; 8] =
        ["app", "init", "cont-env", "cont-secrets", "cont-init", "supervisor", "xvnc", "nginx"];
    let head = Regex::new(r"^\[\d\d:\d\d:\d\d (\w+)").unwrap();
    for (_, text) in lines {
        let tag = text.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        if tag.is_some_and(|(tag, _)| TAGS.contains(&tag.trim_end())) {
            continue;
        }
        let colour = head.captures(text).map(|head| match &head[1] {
            "TRACE" => 90,
            "INFO" => 97,
            "WARN" => 93,
            "ERROR" => 91,
            "ALERT" => 95,
            _ => 37,
        });
        let colour = colour.map(|code| format!("\x1b[39;49m\x1b[{code}m")).unwrap_or_default();
        *text = format!("[app         ] {colour}{text}");
    }
}
