//! Learns private values from where they stand in log lines. A player who was deleted or renamed
//! is in no answer of the API, yet the log still names them.

use super::{Mask, Private};

/// What comes before a value that is one word.
const BEFORE_A_WORD: [(&str, Private); 12] = [
    ("invite code generated: ", Private::InviteCode),
    ("invite code: ", Private::InviteCode),
    ("invite code (steam): ", Private::InviteCode),
    ("invite code (gog): ", Private::InviteCode),
    ("bearer ", Private::Credential),
    ("!login ", Private::Credential),
    ("logging in as ", Private::Name),
    ("authenticated as ", Private::Name),
    ("session saved for ", Private::Name),
    ("existing session for: ", Private::Name),
    ("provided token for ", Private::Name),
    ("no authentication method for ", Private::Name),
];

/// What comes before and after a player's name.
const AROUND_A_NAME: [(&str, &str); 15] = [
    ("farmhand '", "'"),
    ("farmer '", "'"),
    ("player '", "'"),
    ("owner '", "'"),
    ("owner='", "'"),
    ("iscustomized for '", "'"),
    ("home for '", "'"),
    ("' for '", "'"),
    ("lookup failed for '", "'"),
    ("granted to '", "'"),
    ("farmhands are named '", "'"),
    ("no farmhand matches '", "'"),
    ("queued wedding for ", " (id"),
    ("kicking ", " because"),
    ("(web) ", ":"),
];

/// The game's notices start with the name.
const AFTER_A_NAME: [&str; 2] = [" has joined", " has left"];

impl Mask {
    pub fn learn_log_line(&self, line: &str) {
        let lower = line.to_ascii_lowercase();
        let after = |prefix: &str| Some(&line[lower.find(prefix)? + prefix.len()..]);
        for (prefix, kind) in BEFORE_A_WORD {
            let word = after(prefix).and_then(|rest| rest.split_whitespace().next());
            let word = word.unwrap_or_default().trim_end_matches(['.', ',']);
            if word.len() > 3 && !word.contains(['*', '<']) {
                self.learn_from_target(kind, word);
            }
        }
        let around = AROUND_A_NAME.iter().filter_map(|(prefix, end)| up_to(after(prefix)?, end));
        let leading = AFTER_A_NAME.iter().filter_map(|end| up_to(line, end)).map(|start| {
            let message = start.rsplit_once("] ").map_or(start, |(_, message)| message);
            let name = message.rsplit_once(": ").map_or(message, |(_, name)| name);
            name.split(" (").next().unwrap_or(name)
        });
        // The mod has itself masked those with stars.
        for name in around.chain(leading).filter(|name| !name.contains("***")) {
            self.learn_from_target(Private::Name, name);
        }
    }
}

/// An `end` inside a word, like the apostrophe of `O'Brien`, belongs to the name.
fn up_to<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    let mut ends = text.match_indices(end).map(|(at, _)| at);
    ends.find(|at| !text[at + end.len()..].starts_with(char::is_alphanumeric)).map(|at| &text[..at])
}
