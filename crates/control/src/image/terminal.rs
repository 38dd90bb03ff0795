//! What SMAPI's terminal and the supervisor make of a line of the log.

use runtime::{LogLine, Speaker};

const TAG_WIDTH: usize = 12;
/// The image's scheme for a dark background.
const COLOURS: [(&str, u8); 6] =
    [("TRACE", 90), ("DEBUG", 37), ("INFO ", 97), ("WARN ", 93), ("ERROR", 91), ("ALERT", 95)];
/// Where the level stands in `[HH:MM:SS LEVEL source]`.
const LEVEL: std::ops::Range<usize> = 10..15;

/// As the game writes it to its terminal.
pub fn coloured(line: &LogLine) -> String {
    let has_head = line.speaker == Speaker::App && line.text.starts_with('[');
    let level = line.text.get(LEVEL).filter(|_| has_head);
    match COLOURS.iter().find(|(name, _)| Some(*name) == level) {
        Some((_, colour)) => format!("\x1b[39;49m\x1b[{colour}m{}", line.text),
        None => line.text.to_string(),
    }
}

/// As `docker logs` shows it. The supervisor drops empty lines.
pub fn tagged(line: &LogLine) -> Option<String> {
    let tag = match line.speaker {
        Speaker::Bare => return Some(line.text.to_string()),
        Speaker::App => "app",
        Speaker::Stage(tag) => tag,
    };
    (!line.text.is_empty()).then(|| format!("[{tag:<TAG_WIDTH$}] {}", coloured(line)))
}
