//! The one lobby that an account remembers.

use super::Account;
use crate::steam::GAME_APP;
use dotnet::Exception;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// The sidecar adds these to every update.
const STANDARD_KEYS: [&str; 4] =
    ["protocolVersion", "__gameserverIP", "__gameserverPort", "__gameserverSteamID"];

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Privacy {
    Public,
    Private,
    FriendsOnly,
    Invisible,
}

impl Privacy {
    /// Any other word means public.
    pub fn named(word: &str) -> Self {
        match word.to_lowercase().as_str() {
            "private" => Self::Private,
            "friendsonly" => Self::FriendsOnly,
            "invisible" => Self::Invisible,
            _ => Self::Public,
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Lobby {
    id: u64,
    game_server: u64,
    max_members: i32,
    privacy: Privacy,
    /// Without their values, among which may be an invite code.
    metadata_keys: BTreeSet<String>,
}

impl Account {
    pub fn lobby_id(&self) -> Option<u64> {
        self.state.lock().lobby.as_ref().map(|lobby| lobby.id)
    }

    pub fn create_lobby(
        &self,
        game_server: u64,
        protocol: &str,
        max_members: i32,
    ) -> Result<u64, Exception> {
        self.require_login()?;
        self.log(format!(
            "Creating lobby for app {GAME_APP}, max members: {max_members}, gameServer: {game_server}, protocol: {protocol}"
        ));
        let created = self.context.steam.create_lobby();
        let id = created
            .map_err(|result| Exception::new(format!("Failed to create lobby: {result}")))?;
        self.state.lock().lobby = Some(Lobby {
            id,
            game_server,
            max_members,
            privacy: Privacy::Public,
            metadata_keys: standard_keys(),
        });
        self.log(format!("Lobby created: {id}"));
        Ok(id)
    }

    /// Also makes the lobby public, as it really does.
    pub fn set_lobby_data(
        &self,
        id: u64,
        metadata: BTreeMap<String, Option<String>>,
    ) -> Result<(), Exception> {
        self.require_lobby()?;
        let mut keys = standard_keys();
        keys.extend(metadata.into_keys());
        self.log(format!("Setting lobby {id} metadata with {} keys", keys.len()));
        self.update_lobby(id, "data", Privacy::Public, keys)?;
        self.log("Lobby metadata updated");
        Ok(())
    }

    pub fn set_lobby_privacy(&self, id: u64, privacy: Privacy) -> Result<(), Exception> {
        self.require_lobby()?;
        self.log(format!("Setting lobby {id} privacy to {privacy:?}"));
        self.update_lobby(id, "privacy", privacy, standard_keys())?;
        self.log(format!("Lobby privacy set to {privacy:?}"));
        Ok(())
    }

    fn require_lobby(&self) -> Result<(), Exception> {
        self.require_login()?;
        self.lobby_id().map(drop).ok_or_else(|| Exception::new("No lobby created yet"))
    }

    fn update_lobby(
        &self,
        id: u64,
        what: &str,
        privacy: Privacy,
        keys: BTreeSet<String>,
    ) -> Result<(), Exception> {
        let updated = self.context.steam.update_lobby(id);
        updated
            .map_err(|result| Exception::new(format!("Failed to set lobby {what}: {result}")))?;
        if let Some(lobby) = self.state.lock().lobby.as_mut().filter(|lobby| lobby.id == id) {
            (lobby.privacy, lobby.metadata_keys) = (privacy, keys);
        }
        Ok(())
    }
}

fn standard_keys() -> BTreeSet<String> {
    STANDARD_KEYS.map(str::to_owned).into()
}
