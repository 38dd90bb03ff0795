//! Every way in which the farm can be changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::fault::Fault;
use crate::invite::Invite;
use crate::link::{ConnectionId, ToServer};
use crate::settings::{CabinStrategy, FarmType};
use crate::start::Start;
use crate::test_command::TestCommand;
use crate::world::{Farmer, FarmerId, World};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// What `server-settings.json` holds now. Send it before `Boot`, and again before any command
    /// if the file has changed. The game reads it only when it boots or reloads.
    SettingsFile {
        text: Option<String>,
    },
    /// The mod starts and reads its settings. It finds these saves on disk.
    Boot {
        saves: Vec<Arc<World>>,
        active_save: Option<String>,
    },
    /// What the saves folder holds now. Send it, if that has changed, before a command that looks there.
    SavesFolder {
        /// What loads from each folder, be it by a fallback.
        saves: Vec<Arc<World>>,
        /// Why a folder's main file cannot be read.
        damage: BTreeMap<String, String>,
    },
    /// Loads the active save, or else makes the farm that `Start` describes.
    Load(Start),
    /// Back to the title screen, without saving.
    Unload,
    /// Lets time pass, and runs all that falls due in it.
    Advance {
        ms: u64,
    },
    /// What Steam and Galaxy have granted so far.
    Invite(Invite),
    /// Prints the start-up banner unless it was printed. Send it once the invite code is settled.
    Banner {
        steam_id: Option<u64>,
    },
    /// A `Save` event could not be written. `kept` is what the disk still holds under that name.
    SaveFailed {
        name: String,
        cause: String,
        kept: Option<Arc<World>>,
    },
    /// Holds the game in the middle of a save, or lets it go on.
    Saving {
        held: bool,
    },

    Link {
        connection: ConnectionId,
        message: ToServer,
    },
    LinkClosed {
        connection: ConnectionId,
    },

    /// Players without a client.
    PlayerJoin {
        name: String,
    },
    PlayerLeave {
        name: String,
    },
    PlayerSay {
        name: String,
        text: String,
    },
    PlayerSleep {
        name: String,
    },
    /// The host and every player go to bed now, unless the night has begun.
    EverybodySleeps,
    /// Keeps this many seeded bots playing.
    Bots {
        count: u32,
    },

    Console {
        line: String,
    },
    /// A chat message from `/ws`.
    WebChat {
        author: String,
        text: String,
    },

    SetTime {
        time: i32,
    },
    /// `multiplier` is only logged; [`crate::calendar::ms_per_game_minute`] gives the length.
    SetClockSpeed {
        multiplier: String,
        ms_per_game_minute: u32,
    },
    SetFps {
        fps: u32,
    },
    SetAuthTimeout {
        seconds: i32,
    },
    GrantAdmin(Who),
    DeleteFarmhand(Who),
    NewGame(NewGame),
    Reload,
    Test(TestCommand),
    Fault(Fault),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Who {
    Id(FarmerId),
    /// Letter case is ignored.
    Name(String),
}

/// The body of `POST /newgame`. What is left out comes from the settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NewGame {
    pub farm_type: Option<FarmType>,
    pub farm_name: Option<String>,
    pub starting_cabins: Option<i32>,
    pub cabin_strategy: Option<CabinStrategy>,
    pub max_players: Option<i32>,
    pub profit_margin: Option<f32>,
    pub separate_wallets: Option<bool>,
}

impl Command {
    /// Whether [`Command::SavesFolder`] is due before it.
    pub fn looks_at_saves(&self) -> bool {
        use TestCommand::{CopySave, Import};
        match self {
            Self::Load(_) | Self::Reload | Self::NewGame(_) => true,
            Self::Test(command) => matches!(command, CopySave { .. } | Import { .. }),
            Self::Console { line } => line.to_ascii_lowercase().contains("saves"),
            _ => false,
        }
    }
}

impl Who {
    pub fn matches(&self, farmer: &Farmer) -> bool {
        match self {
            Self::Id(id) => farmer.id == *id,
            Self::Name(name) => farmer.name.to_lowercase() == name.to_lowercase(),
        }
    }
}

impl std::fmt::Display for Who {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Id(id) => write!(formatter, "id={id}"),
            Self::Name(name) => write!(formatter, "'{name}'"),
        }
    }
}
