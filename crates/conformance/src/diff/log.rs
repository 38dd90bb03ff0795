//! Compares the lines of a boot with the fake's. Only lines that both have printed can be compared.

use regex_lite::Regex;
use serde_json::json;

use super::finding::{Finding, Kind};
use super::redaction::Redaction;
use smoke_core::gather::LogEntry;
use smoke_core::judge::signatures::stage_marks;

pub const REQUEST: &str = "LOG boot";

/// Without what stands before a message, which the supervisor and SMAPI's settings decide.
pub fn compare(
    redaction: &Redaction,
    fake: &[String],
    real: &[String],
) -> Result<Vec<Finding>, String> {
    let digits = Regex::new(r"\[name-[0-9a-f]{4}\]|\d+").expect("it is a pattern");
    let form = |text: &str| {
        let blank = |hit: &regex_lite::Captures| if hit[0].starts_with('[') { "[id]" } else { "0" };
        digits.replace_all(text, blank).into_owned()
    };
    let messages = |lines: &[String]| -> Vec<_> {
        lines.iter().filter_map(|line| Some(LogEntry::parse(line)?.message().to_owned())).collect()
    };
    let (fake, real) = (messages(fake), messages(real));
    let stages = stage_marks().filter_map(|mark| {
        let fake = fake.iter().find(|line| line.starts_with(mark))?;
        let lines: Vec<_> = real.iter().filter(|line| line.starts_with(mark)).collect();
        let latest = lines.last()?;
        // A player may have said the same words.
        let conforms = lines.iter().any(|line| redaction.is_same(&form(fake), &form(line)));
        Some((!conforms).then(|| Finding::open(mark, Kind::Text, json!(fake), json!(latest))))
    });
    let stages: Vec<_> = stages.collect();
    if stages.is_empty() {
        return Err("no line of a boot was recorded; that takes a docker or ssh:// target".into());
    }
    Ok(stages.into_iter().flatten().collect())
}
