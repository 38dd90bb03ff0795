//! The messages between fake-client and fake-server, which stand in for the game's own protocol.
//!
//! Each is one line of JSON over TCP. The server answers every [`ToServer`] with exactly one
//! [`FromServer::Done`], after the messages that it caused, unless it ends the connection first
//! with [`FromServer::Disconnected`].

use serde::{Deserialize, Serialize};

use crate::calendar::Date;
use crate::world::{Farmer, FarmerId, Identity, Place, Platform, Tile};

/// The server's number for one game-link connection.
pub type ConnectionId = u64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Transport {
    Lan,
    Steam { id: u64 },
    Galaxy { id: u64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToServer {
    /// The first message. Steam and Galaxy need the invite code. Answered with `Farmhands`.
    Hello {
        transport: Transport,
        invite_code: Option<String>,
    },
    /// Answered with a `View`. The player is online from here on, even without a character.
    Select {
        farmhand: FarmerId,
    },
    Customize {
        name: String,
        favorite_thing: String,
    },
    Chat {
        text: String,
    },
    Warp(Place),
    Sleep,
    Act(Action),
    Leave,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    PlacePot { at: Place, clear_obstacles: bool },
    ClearArea { at: Place, width: i32, height: i32 },
    PlantCrop { at: Place, item_id: String },
    LeaveFestival,
    EngageToNpc { npc: String, days_until_wedding: i32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromServer {
    /// The game is not ready; `Farmhands` follows once it is.
    WaitingForHost,
    /// What this caller may pick: its characters, then one free slot.
    Farmhands {
        date: Date,
        slots: Vec<Slot>,
    },
    /// Sent on joining, and whenever any of it changes.
    View(Box<View>),
    Chat(ChatLine),
    Done {
        refusal: Option<String>,
    },
    /// The last message: the server closes the connection after it.
    Disconnected {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub id: FarmerId,
    pub name: String,
    pub customized: bool,
    pub user_id: String,
    pub farm_name: String,
}

/// The world as one player's game knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub me: Farmer,
    pub in_bed: bool,
    pub farm_name: String,
    pub date: Date,
    pub time_of_day: u32,
    /// Everybody online, the host first.
    pub online: Vec<(FarmerId, String)>,
    pub cabins: Vec<CabinView>,
    pub festival: FestivalView,
    /// The ceremonies that the player has watched since joining.
    pub weddings: Vec<Ceremony>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CabinView {
    pub tile: Tile,
    /// None for the doorless cabin that marks the stack once the player's own has left it.
    pub indoors: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatLine {
    pub kind: ChatKind,
    /// The speaker's name; empty for a notice.
    pub from: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChatKind {
    Public,
    Private,
    /// From the game itself, such as a player's arrival.
    Notice,
}

impl Transport {
    pub fn identity(&self) -> Option<Identity> {
        let (platform, id) = match self {
            Self::Lan => return None,
            Self::Steam { id } => (Platform::Steam, id),
            Self::Galaxy { id } => (Platform::Galaxy, id),
        };
        Some(Identity { platform, id: id.to_string() })
    }

    /// As the server's log names it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Lan => "LAN",
            Self::Steam { .. } => "Steam SDR",
            Self::Galaxy { .. } => "Galaxy P2P",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FestivalView {
    /// The game shows this as weather icon 1.
    pub is_today: bool,
    /// `whereIsTodaysFest`.
    pub location: Option<String>,
    pub is_running: bool,
    pub start: ReadyCheck,
    pub end: ReadyCheck,
}

/// Both numbers are 0 until somebody is ready. The host is among those required.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadyCheck {
    pub ready: usize,
    pub required: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ceremony {
    pub groom_id: FarmerId,
    pub groom_name: String,
    pub spouse: String,
}

impl Ceremony {
    /// The name of the ready check that ends it.
    pub fn gate(&self) -> String {
        format!("weddingEnd{}", self.groom_id)
    }
}
