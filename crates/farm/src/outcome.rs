//! What a command gives back.

use std::sync::Arc;

use observations::Cites;

use crate::command::Who;
use crate::link::{ConnectionId, FromServer};
use crate::test_command::TestAnswer;
use crate::world::{FarmerId, World};

#[derive(Clone, Debug)]
pub struct Outcome {
    /// After a refusal the farm is as it was.
    pub result: Result<Answer, Refusal>,
    pub events: Vec<Event>,
    /// The behaviours that shaped the result and the events, each once.
    pub cites: Vec<Cites>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Done,
    /// Who joined, left, became an admin or was deleted.
    Farmer {
        id: FarmerId,
        name: String,
    },
    /// The farm type as it was asked for, which `POST /newgame` echoes.
    NewGame {
        farm_type: String,
    },
    Test(TestAnswer),
}

/// Where the real API refuses too, the text is the real one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("Server not ready")]
    NotReady,
    #[error("Value {0} out of range (600-2600)")]
    TimeOutOfRange(i32),
    #[error("Password protection is not enabled")]
    NoPassword,
    #[error("Player {0} not found")]
    PlayerNotFound(Who),
    #[error("Farmhand {0} not found")]
    FarmhandNotFound(Who),
    #[error("Cannot delete farmhand {0} - currently online")]
    FarmhandOnline(Who),
    #[error("Cannot delete farmhand while save is in progress")]
    SaveInProgress,
    /// HTTP 409. `action` is `create new game` or `reload`.
    #[error("Cannot {action} while {count} client(s) are connected. Disconnect all players first.")]
    ClientsConnected { action: &'static str, count: usize },
    #[error("LoadSave returned false (no loadable save found)")]
    NoSave,
    /// HTTP 501.
    #[error("{0}")]
    NotModelled(String),
    /// Any other refusal, in words for the one who asked.
    #[error("{0}")]
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// After [`FromServer::Disconnected`], close the connection.
    Send {
        connection: ConnectionId,
        message: FromServer,
    },
    /// A line of the mod's log. Trace and debug lines show only with verbose logging.
    Log {
        level: Level,
        text: String,
        cites: Cites,
    },
    /// A line that SMAPI logs under its own name. It may hold line breaks.
    SmapiLog {
        level: Level,
        text: String,
        cites: Cites,
    },
    /// A line that the game logs under its own name.
    GameLog {
        level: Level,
        text: String,
        cites: Cites,
    },
    /// An `SDVD_EVENT` line; only under `SDVD_ENV=test`.
    Diagnostic {
        name: &'static str,
        data: serde_json::Value,
    },
    /// What a player or a caller of the API said to everybody, commands too.
    Said {
        from: String,
        text: String,
    },
    /// A public chat message, for `/ws`.
    Chat {
        player_name: String,
        text: String,
    },
    /// A private message to a player who has no link.
    Whisper {
        to: String,
        text: String,
    },
    /// Write this save, and answer a failure with [`crate::Command::SaveFailed`].
    Save {
        name: String,
        world: Arc<World>,
        /// The game saves, and keeps the last save as `_old`. The mod only rewrites a save.
        by_game: bool,
    },
    /// Remember which save the next boot loads.
    ActiveSave {
        name: Option<String>,
    },
    SettingsFile {
        text: String,
    },
    /// A world was loaded or made, so the game starts hosting.
    WorldLoaded,
    Exit {
        code: i32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Trace,
    Debug,
    Info,
    Warn,
    Error,
}

impl Refusal {
    pub fn other(text: impl Into<String>) -> Self {
        Self::Other(text.into())
    }
}

/// Hides a name or code in a log line, as the mod does.
pub fn mask(value: &str) -> String {
    let mut letters = value.chars();
    match (letters.next(), letters.next_back(), letters.next()) {
        (None, ..) => String::new(),
        (Some(first), Some(last), Some(_)) => format!("{first}***{last}"),
        _ => "***".to_owned(),
    }
}
