//! What stands before a line's message: the supervisor's tag, a colour, and SMAPI's head.

use super::LogLevel;

/// The supervisor pads its tags. These may fill the width, and then have no padding.
const TAGS: [&str; 9] = [
    APP,
    "init",
    "cont-env",
    "cont-secrets",
    "cont-init",
    "cont-finish",
    "supervisor",
    "xvnc",
    "nginx",
];
pub(super) const APP: &str = "app";
const MIN_TAG_WIDTH: usize = 12;

/// SMAPI's `[12:00:00 ERROR game]` or, outside developer mode, `[game]`. The sidecar's is alike.
pub(super) struct Head<'a> {
    pub(super) level: Option<LogLevel>,
    pub(super) source: &'a str,
    message: &'a str,
}

impl<'a> Head<'a> {
    pub(super) fn of(line: &'a str) -> Option<Self> {
        let (inside, message) = line.strip_prefix('[')?.split_once(']')?;
        if !message.is_empty() && !message.starts_with(' ') {
            return None;
        }
        let message = message.trim_start();
        if inside.starts_with(char::is_alphabetic) {
            let level = message.split_once(": ").and_then(|(word, _)| level_named(word));
            return Some(Self { level, source: inside, message });
        }
        let (_time, rest) = inside.split_once(' ')?;
        let (level, source) = rest.split_once(' ')?;
        Some(Self { level: Some(level_named(level)?), source: source.trim(), message })
    }
}

pub(super) fn without_head(line: &str) -> &str {
    Head::of(line).map_or(line, |head| head.message)
}

fn level_named(word: &str) -> Option<LogLevel> {
    Some(match word {
        "TRACE" => LogLevel::Trace,
        "DEBUG" => LogLevel::Debug,
        "INFO" => LogLevel::Info,
        "ALERT" => LogLevel::Alert,
        "WARN" => LogLevel::Warn,
        "ERROR" | "FATAL" => LogLevel::Error,
        _ => return None,
    })
}

/// A short head has no level, but the colour before it has, in the image's scheme.
pub(super) fn level_by_colour(raw: &str) -> Option<LogLevel> {
    let mut colours = raw.split("\x1b[").skip(1).filter_map(|part| part.split_once('m'));
    let (colour, _) = colours.find(|(_, text)| text.starts_with('['))?;
    Some(match colour {
        "90" | "38;5;8" => LogLevel::Trace,
        "37" | "38;5;7" => LogLevel::Debug,
        "97" | "38;5;15" => LogLevel::Info,
        "35" | "95" | "38;5;13" => LogLevel::Alert,
        "33" | "93" | "38;5;11" => LogLevel::Warn,
        "31" | "91" | "38;5;9" => LogLevel::Error,
        _ => return None,
    })
}

pub(super) fn split_tag(line: &str) -> (Option<&str>, &str) {
    let tagged = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let Some((padded, rest)) = tagged else { return (None, line) };
    let name = padded.trim_end();
    let is_a_service = name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && name.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    if TAGS.contains(&name) || (is_a_service && padded.len() >= MIN_TAG_WIDTH.min(name.len() + 1)) {
        return (Some(name), rest.strip_prefix(' ').unwrap_or(rest));
    }
    (None, line)
}
