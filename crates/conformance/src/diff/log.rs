//! Compares the lines of a boot with the fake's. Only lines that both have printed can be compared.

use regex_lite::Regex;
use serde_json::json;

use super::finding::{Finding, Kind};
use smoke_core::gather::LogEntry;
use smoke_core::judge::signatures::stage_marks;

pub const REQUEST: &str = "LOG boot";

/// `None` if no line could be compared.
pub fn compare(fake: &[String], real: &[String]) -> Option<Vec<Finding>> {
    let digits = Regex::new(r"\d+").expect("it is a pattern");
    let plain = |line: &str| LogEntry::parse(line).map(|entry| entry.text).unwrap_or_default();
    let form = |line: &str| digits.replace_all(&plain(line), "0").into_owned();
    let stages = stage_marks().filter_map(|mark| {
        let fake = fake.iter().find(|line| line.contains(mark))?;
        let lines: Vec<_> = real.iter().filter(|line| line.contains(mark)).collect();
        let latest = lines.last()?;
        // A player may have said the same words.
        let conforms = lines.iter().any(|line| form(line) == form(fake));
        Some((!conforms).then(|| Finding {
            place: mark.into(),
            kind: Kind::Text,
            fake: json!(plain(fake)),
            real: json!(latest),
            edit: None,
        }))
    });
    let stages: Vec<_> = stages.collect();
    (!stages.is_empty()).then(|| stages.into_iter().flatten().collect())
}
