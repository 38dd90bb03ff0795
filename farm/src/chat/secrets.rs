//! Keeps the password, and failed guesses at it, out of events and records.

use super::{after_prefix, paging, table, words};
use crate::Command;
use crate::link::ToServer;
use crate::password::{Password, STAND_IN};

/// Stands for a failed attempt, which is often the password with a typo.
const WRONG: &str = "<wrong>";

impl Command {
    /// The command as a record or journal may keep it. On a farm whose password is the stand-in,
    /// it does what the original did.
    pub fn without_secrets(&self, password: Option<&Password>) -> Self {
        let mut command = self.clone();
        if let Self::Link { message: ToServer::Chat { text }, .. }
        | Self::PlayerSay { text, .. }
        | Self::WebChat { text, .. } = &mut command
        {
            *text = conceal(text, password);
        }
        command
    }
}

pub(super) fn conceal(text: &str, password: Option<&Password>) -> String {
    if let Some(attempt) = after_prefix(text.trim_start(), "!login") {
        let command = &text[..text.len() - attempt.len()];
        let gap = if attempt.starts_with(' ') { " " } else { "" };
        return format!("{command}{gap}{}", verdict(attempt, password));
    }
    let Some(password) = password else { return text.to_owned() };
    let first_word = text.split(' ').next().unwrap_or_default();
    match first_word.strip_prefix('!').and_then(table::find) {
        // A player or layout may happen to be named like the password, and must stay reachable.
        Some(command) if command.admins_only => text.to_owned(),
        Some(_) => format!("{first_word}{}", password.conceal_in(&text[first_word.len()..])),
        None => password.conceal_in(text),
    }
}

fn verdict(typed: &str, password: Option<&Password>) -> &'static str {
    let attempt = paging::split_page(&words(typed)).0.join(" ");
    if attempt.trim().is_empty() {
        ""
    } else if password.is_some_and(|password| password.matches(&attempt)) {
        STAND_IN
    } else {
        WRONG
    }
}
