//! A container's log, as lines of plain text.

use jiff::Timestamp;

const LINE_LIMIT: usize = 2000;

#[derive(Clone, Debug)]
pub struct LogLine {
    pub at: Option<Timestamp>,
    pub text: String,
}

impl LogLine {
    /// In SMAPI's `[12:00:00 ERROR game]` form, or the runtime's last words.
    pub fn is_error(&self) -> bool {
        let head = self.text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let level = head.and_then(|(head, _)| head.split_whitespace().nth(1));
        matches!(level, Some("ERROR" | "FATAL")) || self.text.starts_with("Process terminated.")
    }

    /// Without the time at which SMAPI printed it, so that repeats are equal.
    pub fn message(&self) -> &str {
        let after_head = self.text.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        after_head.map_or(&self.text, |(_, message)| message)
    }
}

pub(super) fn parse(log: &str) -> Vec<LogLine> {
    let line = |line: &str| {
        let stamped = line.split_once(' ').and_then(|(at, text)| Some((at.parse().ok()?, text)));
        let (at, text) = stamped.map_or((None, line), |(at, text)| (Some(at), text));
        let mut text = anstream::adapter::strip_str(text).to_string().trim().to_owned();
        // Cut between words: half of a private value could not be recognised.
        if text.len() > LINE_LIMIT {
            text.truncate(text[..text.floor_char_boundary(LINE_LIMIT)].rfind(' ').unwrap_or(0));
        }
        LogLine { at, text }
    };
    log.lines().map(line).filter(|line| !line.text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn colours_carriage_returns_and_timestamps_come_off() {
        let log = "2027-01-04T06:00:00.5Z \x1b[31m[06:00:00 ERROR game] Broken\x1b[0m\r\n\r\nERROR";
        let lines = super::parse(log);
        assert_eq!(lines[0].at.unwrap().to_string(), "2027-01-04T06:00:00.5Z");
        assert!(lines[0].is_error() && lines[0].message() == "Broken");
        assert!(lines.len() == 2 && !lines[1].is_error());
    }
}
