//! Keeps the password, and failed guesses at it, out of events and records.

use super::text::{after_prefix, words};
use super::{paging, table};
use crate::command::Command;
use crate::link::ToServer;
use crate::parts::Seat;
use crate::password::{Password, STAND_IN};
use crate::state::Farm;

/// Stands for a failed attempt, which is often the password with a typo.
const WRONG: &str = "<wrong>";
/// Stands for anything else that is typed before logging in, where a password often goes astray.
const WITHHELD: &str = "<withheld>";

/// Who had logged in at one moment. Only their chat may be kept as it was typed.
#[derive(Debug, Default)]
pub(crate) struct LoggedIn(Vec<Speaker>);

#[derive(Debug)]
struct Speaker {
    seat: Seat,
    lowercase_name: String,
    is_admin: bool,
}

impl LoggedIn {
    pub(crate) fn on(farm: &Farm) -> Self {
        let players = farm.roster.players().iter().filter(|player| player.authenticated);
        let speakers = players.map(|player| Speaker {
            seat: player.seat,
            lowercase_name: farm.name_of(player.id).to_lowercase(),
            is_admin: farm.is_admin(player.id),
        });
        Self(speakers.collect())
    }

    /// Whether the sender is an admin, or `None` if they had not logged in.
    fn is_admin(&self, is_sender: impl Fn(&Speaker) -> bool) -> Option<bool> {
        self.0.iter().filter(|speaker| is_sender(speaker)).map(|speaker| speaker.is_admin).max()
    }

    /// The command as a record may keep it. On a farm whose password is the stand-in, it changes
    /// what the original did.
    pub(crate) fn without_secrets(
        &self,
        command: &Command,
        password: Option<&Password>,
    ) -> Command {
        let mut command = command.clone();
        let (text, is_admin) = match &mut command {
            Command::Link { connection, message: ToServer::Chat { text } } => {
                (text, self.is_admin(|speaker| speaker.seat == Seat::Link(*connection)))
            }
            Command::PlayerSay { name, text } => {
                (text, self.is_admin(|speaker| speaker.lowercase_name == name.to_lowercase()))
            }
            Command::WebChat { text, .. } => (text, Some(false)),
            _ => return command,
        };
        let is_login = after_prefix(text.trim_start(), "!login").is_some();
        *text = if is_admin.is_some() || is_login || password.is_none() {
            conceal(text, password, is_admin == Some(true))
        } else {
            WITHHELD.to_owned()
        };
        command
    }
}

pub(super) fn conceal(text: &str, password: Option<&Password>, by_admin: bool) -> String {
    if let Some(attempt) = after_prefix(text.trim_start(), "!login") {
        let command = &text[..text.len() - attempt.len()];
        let gap = if attempt.starts_with(' ') { " " } else { "" };
        return format!("{command}{gap}{}", verdict(attempt, password));
    }
    let Some(password) = password else { return text.to_owned() };
    let first_word = text.split(' ').next().unwrap_or_default();
    match first_word.strip_prefix('!').and_then(table::find) {
        // A player or layout may happen to be named like the password, and must stay reachable.
        Some(command) if command.admins_only && by_admin => text.to_owned(),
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
