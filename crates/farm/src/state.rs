//! The running game process.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::calendar::DEFAULT_MS_PER_GAME_MINUTE;
use crate::link::{Transport, View};
use crate::outcome::Outbox;
use crate::settings::Settings;
use crate::{Config, Farmer, FarmerId, Faults, Refusal, Rng, World};

/// The server's number for one game-link connection.
pub type ConnectionId = u64;

/// Read its fields freely; change it only through [`Farm::apply`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Farm {
    pub config: Config,
    /// Time since the process started.
    pub now_ms: u64,
    pub rng: Rng,
    /// The settings as last read, and the file's text as last seen or written.
    pub settings: Settings,
    pub settings_file: Option<String>,
    /// None at the title screen.
    pub world: Option<World>,
    /// The saves on disk, by name.
    pub saves: BTreeMap<String, Arc<World>>,
    pub active_save: Option<String>,
    /// Why a folder's main file cannot be read. If `saves` has that name too, a fallback can.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub save_damage: BTreeMap<String, String>,
    /// As in the run that made a record of format 1, which replays only so.
    #[serde(skip)]
    pub(crate) repeats_ids: bool,
    /// Connections that are still picking a farmhand.
    pub callers: Vec<Caller>,
    /// Who is online, in the order of joining. The host is not among them.
    pub players: Vec<Player>,
    pub invite: Invite,
    pub fps: u32,
    pub ms_per_game_minute: u32,
    /// How much of the current ten game minutes has passed.
    pub clock_elapsed_ms: u64,
    pub paused: bool,
    /// A save is under way, so the game is not ready.
    pub saving: bool,
    /// `host-auto`: the host pauses an empty farm and goes to bed with the players.
    pub host_automation: bool,
    pub ip_connections: bool,
    pub bots_wanted: u32,
    pub banner_printed: bool,
    pub happenings: crate::valley::Happenings,
    pub toggles: crate::console::Toggles,
    pub(crate) lobby: crate::lobby::Lobby,
    pub has_hosted: bool,
    /// When the host, following the players, is in bed.
    pub bedtime_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "Faults::are_off")]
    pub faults: Faults,
    #[serde(skip)]
    pub(crate) outbox: Outbox,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invite {
    /// As in `/tmp/invite-code.txt`, with its one-letter prefix.
    pub code: Option<String>,
    pub steam_lobby_published: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caller {
    pub connection: ConnectionId,
    pub transport: Transport,
    /// The farmhand list is still to be sent.
    pub waiting: bool,
    /// The free slot that is kept for this caller, and since when.
    pub reserved: Option<(FarmerId, u64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub id: FarmerId,
    pub seat: Seat,
    pub transport: Transport,
    pub joined_at_ms: u64,
    pub in_bed: bool,
    /// False while the player waits in the password lobby.
    pub authenticated: bool,
    #[serde(skip)]
    pub(crate) last_view: Option<Box<View>>,
}

/// Who controls an online farmhand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Link(ConnectionId),
    /// `fakectl player`.
    Scripted,
    Bot {
        acts_at_ms: u64,
    },
}

impl Player {
    pub(crate) fn new(id: FarmerId, seat: Seat, transport: Transport, joined_at_ms: u64) -> Self {
        Self {
            id,
            seat,
            transport,
            joined_at_ms,
            in_bed: false,
            authenticated: true,
            last_view: None,
        }
    }
}

impl Invite {
    pub fn gog_code(&self) -> Option<String> {
        self.with_prefix('G')
    }

    /// Shown only once the Steam lobby is published.
    pub fn steam_code(&self) -> Option<String> {
        self.with_prefix('S').filter(|_| self.steam_lobby_published)
    }

    fn with_prefix(&self, prefix: char) -> Option<String> {
        Some(std::iter::once(prefix).chain(self.code.as_ref()?.chars().skip(1)).collect())
    }
}

impl Farm {
    /// A process at its title screen, before [`crate::Command::Boot`].
    pub fn new(config: Config) -> Self {
        let mut rng = Rng::new(config.seed);
        if config.earlier_boots > 0 {
            rng.mix(&config.earlier_boots.to_le_bytes());
        }
        Self {
            now_ms: 0,
            rng,
            settings: Settings::default(),
            settings_file: None,
            world: None,
            saves: BTreeMap::new(),
            active_save: None,
            save_damage: BTreeMap::new(),
            repeats_ids: false,
            callers: Vec::new(),
            players: Vec::new(),
            invite: Invite::default(),
            fps: config.fps,
            ms_per_game_minute: DEFAULT_MS_PER_GAME_MINUTE,
            clock_elapsed_ms: 0,
            paused: false,
            saving: false,
            host_automation: false,
            ip_connections: false,
            bots_wanted: 0,
            banner_printed: false,
            happenings: crate::valley::Happenings::default(),
            toggles: crate::console::Toggles::default(),
            lobby: crate::lobby::Lobby::default(),
            has_hosted: false,
            bedtime_ms: None,
            faults: Faults::default(),
            outbox: Outbox::default(),
            config,
        }
    }

    pub fn loaded(&self) -> Result<&World, Refusal> {
        self.world.as_ref().ok_or(Refusal::NotReady)
    }

    pub(crate) fn loaded_mut(&mut self) -> Result<&mut World, Refusal> {
        self.world.as_mut().ok_or(Refusal::NotReady)
    }

    /// The host or a farmhand of the loaded world, online or not.
    pub fn farmer(&self, id: FarmerId) -> Option<&Farmer> {
        self.world.as_ref()?.farmer(id)
    }

    pub(crate) fn farmer_mut(&mut self, id: FarmerId) -> Option<&mut Farmer> {
        self.world.as_mut()?.farmer_mut(id)
    }

    pub fn player(&self, id: FarmerId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    pub(crate) fn player_mut(&mut self, id: FarmerId) -> Option<&mut Player> {
        self.players.iter_mut().find(|player| player.id == id)
    }

    /// The farmhands that are online, in the order of joining.
    pub fn online(&self) -> impl Iterator<Item = &Farmer> {
        self.players.iter().filter_map(|player| self.farmer(player.id))
    }

    pub fn is_admin(&self, id: FarmerId) -> bool {
        self.world.as_ref().is_some_and(|world| world.admins.contains(&id))
    }

    /// The game's `isGameAvailable`, which `/status` shows as `isReady`.
    pub fn is_ready(&self) -> bool {
        self.world.is_some() && !self.saving && !self.is_busy()
    }
}
