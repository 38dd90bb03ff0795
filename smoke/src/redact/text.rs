//! The first pass over free text: log lines, error messages, a proxy's page.

use std::net::{IpAddr, SocketAddr};

use super::{Private, Redactor};

/// Steam ids have 17 digits and players' ids nearly always 18 or 19.
pub const ID_DIGITS: usize = 15;

impl Redactor {
    /// Leaves SMAPI's `[12:00:00 ERROR game]` as it is, whatever a player is called.
    pub fn mask_log_line(&self, line: &str) -> String {
        let head = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        match head.filter(|(head, _)| head.split(' ').next().is_some_and(is_time_of_day)) {
            Some((head, message)) => format!("[{head}] {}", self.mask_text(message)),
            None => self.mask_text(line),
        }
    }

    /// Masks every known value, and whatever looks like an id or an IP address.
    pub fn mask_text(&self, text: &str) -> String {
        let known = self.known.lock().in_free_text();
        known.replace_around(text, |stretch| {
            let in_address = |letter: char| letter.is_ascii_alphanumeric() || ".:".contains(letter);
            let stretch = replace_runs(stretch, in_address, mask_address);
            let mask_id =
                |run: &str| (run.len() >= ID_DIGITS).then(|| self.masks.of(Private::Id, run));
            replace_runs(&stretch, |letter| letter.is_ascii_digit(), mask_id)
        })
    }
}

fn is_time_of_day(word: &str) -> bool {
    word.parse::<jiff::civil::Time>().is_ok()
}

fn mask_address(run: &str) -> Option<String> {
    let bare = run.trim_end_matches(['.', ':']);
    // In `address:203.0.113.7` a label comes first.
    let unlabelled = bare.split_once(':').map_or(bare, |(_, rest)| rest);
    [bare, unlabelled].into_iter().find_map(|text| {
        let ip = text.parse::<IpAddr>().or_else(|_| text.parse().map(|at: SocketAddr| at.ip()));
        let ip = ip.ok().filter(|ip| !ip.is_loopback() && !ip.is_unspecified())?;
        Some(run.replace(
            if ip.is_ipv4() { ip.to_string() } else { text.to_owned() }.as_str(),
            "[host]",
        ))
    })
}

fn replace_runs(
    text: &str,
    belongs: impl Fn(char) -> bool,
    replacement: impl Fn(&str) -> Option<String>,
) -> String {
    let mut masked = String::with_capacity(text.len());
    for piece in text.split_inclusive(|letter| !belongs(letter)) {
        let run = piece.trim_end_matches(|letter| !belongs(letter));
        let replaced = Some(run).filter(|run| run.len() > 6).and_then(&replacement);
        masked += replaced.as_deref().unwrap_or(run);
        masked += &piece[run.len()..];
    }
    masked
}
