//! What a stack holds at one moment.

use crate::{ClockMode, Stack};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

impl Stack {
    /// The farm, the switches and the clock, as they truly are, whatever a fault lets the API show.
    pub fn state(&self) -> State {
        const OURS: &str = "the fakes' state has these fields";
        let json = self.state_json();
        let clients = (0..self.addresses.clients.len()).map(|index| {
            // A service that is down has an empty object.
            ClientState::deserialize(&json[format!("client-{index}")]).ok()
        });
        let accounts = Option::deserialize(&json["steam"]["accounts"]).expect(OURS);
        State {
            clients: clients.collect(),
            steam_accounts: accounts.unwrap_or_default(),
            ..State::deserialize(&json).expect(OURS)
        }
    }

    /// What `fakectl state --json` prints, as for a snapshot test.
    pub fn state_json(&self) -> Value {
        self.background.run(|deployment| async move { deployment.state() })
    }

    /// The same seed and commands give the same hash. `None` while the server is down.
    pub fn hash(&self) -> Option<String> {
        self.state().hash
    }
}

/// What a stack holds at one moment.
///
/// ```
/// use fake_junimo::{Farm, Season, Stack};
///
/// let stack = Stack::builder().farm(Farm::Sample).start()?;
/// stack.join("Alice")?;
/// let farm = stack.state().farm.expect("a world is loaded");
/// assert_eq!((farm.season, farm.day), (Season::Spring, 3));
/// assert!(farm.farmhands.iter().any(|farmhand| farmhand.name == "Alice" && farmhand.online));
/// # Ok::<(), fake_junimo::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// The BUILD_ID that the fakes follow.
    pub build: String,
    /// What decides every id, code and chance.
    pub seed: u64,
    /// The fake's time.
    pub clock: ClockState,
    /// Each switch's value, by its name.
    pub switches: BTreeMap<String, String>,
    /// The switches that are off their default, as `NAME=VALUE`.
    pub flipped: Vec<String>,
    /// See [`Stack::hash`].
    pub hash: Option<String>,
    /// `None` while the server is down or has no world loaded.
    pub farm: Option<FarmState>,
    /// The sidecar's accounts. There are none while it is down.
    #[serde(skip)]
    pub steam_accounts: Vec<SteamAccount>,
    /// Each test client, or `None` for one that is down.
    #[serde(skip)]
    pub clients: Vec<Option<ClientState>>,
}

/// The fake's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct ClockState {
    /// Whether it passes by itself.
    pub mode: ClockMode,
    /// Since the start or the last reset. It also tells how far a jump has come.
    pub elapsed_ms: u64,
}

/// The world that the server has loaded.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct FarmState {
    /// The farm's name.
    pub name: String,
    /// The name of its save's folder.
    pub save: String,
    /// The farm's type, such as `Standard`.
    pub map: String,
    /// Counts from 1.
    pub year: u32,
    /// The season.
    pub season: Season,
    /// From 1 to 28.
    pub day: u32,
    /// As the game writes it: from 600 to 2600.
    pub time_of_day: u32,
    /// Whether the game's time stands still, as on an empty farm.
    pub paused: bool,
    /// Steam's code, or else GOG's.
    pub invite_code: Option<String>,
    /// The limit of players.
    pub max_players: i32,
    /// As in the settings file, such as `CabinStack`.
    pub cabin_strategy: String,
    /// How many bots are wanted.
    pub bots: u32,
    /// The names of those who are online.
    pub players: Vec<String>,
    /// Online or not, and free slots too.
    pub farmhands: Vec<Farmhand>,
}

/// A season of the game's year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Season {
    /// The first.
    Spring,
    /// The second.
    Summer,
    /// The third.
    Fall,
    /// The last.
    Winter,
}

/// A player's character.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Farmhand {
    /// The id that the server's API shows.
    pub id: i64,
    /// Empty for a free slot.
    pub name: String,
    /// Whether somebody plays it now.
    pub online: bool,
    /// Whether it may use the admins' commands.
    pub admin: bool,
}

/// One of the sidecar's accounts.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct SteamAccount {
    /// Its login name.
    pub username: String,
    /// Whether it has a session with Steam now.
    pub logged_in: bool,
    /// How often it has tried to log in.
    pub login_attempts: u64,
    /// The lobby that it holds.
    pub lobby: Option<SteamLobby>,
}

/// A lobby on Steam.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct SteamLobby {
    /// Its Steam id.
    pub id: u64,
    /// The Steam id of the game server that it leads to.
    pub game_server: u64,
    /// How many may join.
    pub max_members: i32,
}

/// A test client.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct ClientState {
    /// The open menu, such as `TitleMenu`, or `InGame`.
    pub screen: String,
    /// The farmhand that it plays.
    pub farmer: Option<String>,
    /// Where that farmhand is.
    pub location: Option<String>,
}
