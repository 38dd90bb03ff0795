//! The password rule: the lobby in which players wait until they log in, and its layouts.

/// The lines of a chat reply, from any mix of `&str` and `String`.
macro_rules! replies {
    ($($line:expr),+) => { vec![$(String::from($line)),+] };
}

mod cabins;
mod editing;
mod layout;
mod layout_commands;
mod layouts;
mod login;
mod waiting;

use serde::{Deserialize, Serialize};

use crate::{Farm, FarmerId, Refusal};

pub(crate) use layout_commands::command;
pub use layouts::Layouts;
pub(crate) use login::{auth_status, login};

pub(crate) const LOG_IN_FIRST: &str = "Please authenticate first: !login <password>";

/// Who is in a lobby cabin just now. None of it is saved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lobby {
    waiting: Vec<waiting::Waiting>,
    editing: Vec<editing::Session>,
}

/// What `GET /auth` reports. Without a password every number is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthStatus {
    pub enabled: bool,
    pub authenticated_count: usize,
    pub pending_count: usize,
    pub timeout_seconds: i32,
    pub max_attempts: i32,
}

impl Farm {
    pub fn auth_status(&self) -> AuthStatus {
        if self.config.password.is_none() {
            return AuthStatus::default();
        }
        let pending_count = self.players.iter().filter(|player| !player.authenticated).count();
        AuthStatus {
            enabled: true,
            authenticated_count: self.players.len() - pending_count,
            pending_count,
            timeout_seconds: self.config.auth_timeout_seconds,
            max_attempts: self.config.max_login_attempts,
        }
    }

    pub(crate) fn waits_in_lobby(&self, id: FarmerId) -> bool {
        self.player(id).is_some_and(|player| !player.authenticated)
    }

    /// The server drops whatever a waiting player does to the world.
    pub(crate) fn require_login(&self, id: FarmerId) -> Result<(), Refusal> {
        if self.waits_in_lobby(id) { Err(Refusal::other(LOG_IN_FIRST)) } else { Ok(()) }
    }

    /// Clears up after a player who disconnects from a lobby or editing cabin.
    pub(crate) fn abandon_lobby(&mut self, id: FarmerId) {
        self.discard_edits(id);
        if self.waits_in_lobby(id) {
            self.stop_waiting(id);
        }
    }
}
