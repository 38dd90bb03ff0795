//! One Steam account of the sidecar: its login, files, ticket and lobby.

mod connection;
mod guard;
mod interactive;
mod lobby;
mod login;
mod store;
mod ticket;

pub use lobby::{Lobby, Privacy};

use crate::{config::Credentials, context::Context, steam::SteamId};
use dotnet::Exception;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::Serialize;
use std::sync::Arc;
use store::{Session, Store};

#[derive(Default)]
struct State {
    connected: bool,
    logged_in_as: Option<SteamId>,
    /// What a background reconnect logs in with.
    last_session: Option<Session>,
    reconnecting: bool,
    login_attempts: u64,
    lobby: Option<Lobby>,
}

pub struct Account {
    pub index: usize,
    pub credentials: Credentials,
    context: Arc<Context>,
    tag: String,
    store: Store,
    state: Mutex<State>,
    /// Fair, so that a request waits behind a background reconnect as it really does.
    login_turn: tokio::sync::Mutex<()>,
    ticket_turn: tokio::sync::Mutex<()>,
}

/// An account in `fakectl state`.
#[derive(Serialize)]
pub struct Summary<'a> {
    username: &'a str,
    logged_in: bool,
    login_attempts: u64,
    lobby: Option<Lobby>,
}

impl Account {
    /// Makes the account's folder, and moves a session of the older layout into it.
    pub fn open(
        context: &Arc<Context>,
        index: usize,
        credentials: Credentials,
    ) -> Result<Arc<Self>, Exception> {
        for secret in credentials.password.iter().chain(&credentials.token) {
            context.keep_secret(secret);
        }
        let account = Self {
            index,
            tag: format!("SteamAuth:A{index}"),
            store: Store::open(&context.process, &credentials.username)?,
            credentials,
            context: context.clone(),
            state: Mutex::default(),
            login_turn: tokio::sync::Mutex::default(),
            ticket_turn: tokio::sync::Mutex::default(),
        };
        account.migrate_session();
        Ok(Arc::new(account))
    }

    pub fn username(&self) -> &str {
        &self.credentials.username
    }

    pub fn steam_id(&self) -> Option<SteamId> {
        self.state.lock().logged_in_as
    }

    pub fn is_logged_in(&self) -> bool {
        self.steam_id().is_some()
    }

    /// When the token of the last login ends.
    pub fn token_expiry(&self) -> Option<Timestamp> {
        let session = self.state.lock().last_session.clone()?;
        self.context.steam.expiry(&session.refresh_token)
    }

    pub fn summary(&self) -> Summary<'_> {
        let state = self.state.lock();
        Summary {
            username: self.username(),
            logged_in: state.logged_in_as.is_some(),
            login_attempts: state.login_attempts,
            lobby: state.lobby.clone(),
        }
    }

    pub fn log(&self, message: impl AsRef<str>) {
        self.context.logger.line(&self.tag, message);
    }

    fn require_login(&self) -> Result<SteamId, Exception> {
        self.steam_id().ok_or_else(|| Exception::new("Not logged in"))
    }
}
