//! The parts of each answer that checks reason about, read loosely enough for every known build.

use serde::{Deserialize, Serialize};

use super::MAX_FRESH_SECONDS;
use crate::text::{Text, text};

pub const PASS_OUT_TIME: u32 = 2600;
const WAITING_DIALOG: &str = "ReadyCheckDialog";

/// `GET /status`. A later build's boot responder gives only `isOnline` and `phase`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub is_online: bool,
    pub phase: Option<String>,
    pub last_updated: Option<String>,
    #[serde(flatten)]
    pub world: World,
    #[serde(flatten)]
    pub joining: Joining,
    pub server_version: Option<String>,
    pub game_version: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct World {
    /// A build that does not give it must not pass for an empty farm.
    player_count: Option<u32>,
    pub max_players: u32,
    pub is_ready: bool,
    pub day_transition_complete: Option<bool>,
    pub farm_name: String,
    pub farm_type_key: String,
    #[serde(flatten)]
    pub date: Date,
    pub time_of_day: u32,
    pub is_paused: bool,
}

impl World {
    pub fn player_count(&self) -> u32 {
        self.player_count.unwrap_or(0)
    }

    pub fn is_night_in_progress(&self) -> bool {
        self.day_transition_complete == Some(false)
    }

    pub fn is_played(&self) -> bool {
        self.is_ready && self.player_count() > 0
    }

    pub fn is_last_hour(&self) -> bool {
        self.time_of_day > 2500
    }

    /// An empty farm runs on late at night, so that the day can end, and on the mod's festival days.
    pub fn should_be_paused(&self) -> bool {
        const GRANDPAS_VISIT: (u32, usize, u32) = (3, 0, 1);
        self.player_count == Some(0)
            && self.time_of_day >= 600
            && !self.is_last_hour()
            && self.date.festival().is_none()
            && self.date.order() != Some(GRANDPAS_VISIT)
    }

    /// As in `spring 3, year 1, 6:00`.
    pub fn moment(&self) -> String {
        format!("{}, {}:{:02}", self.date, self.time_of_day / 100 % 24, self.time_of_day % 100)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Joining {
    pub steam_invite_code: Option<String>,
    pub gog_invite_code: Option<String>,
    /// From about preview.140, as are the two below.
    pub invite_code: Option<String>,
    pub connection_status_code: Option<String>,
    pub auth_readiness: Option<String>,
}

fn is_set(text: &Option<String>) -> bool {
    text.as_ref().is_some_and(|text| !text.is_empty())
}

impl Joining {
    pub fn has_steam_code(&self) -> bool {
        is_set(&self.steam_invite_code) || is_set(&self.invite_code)
    }

    pub fn has_gog_code(&self) -> bool {
        is_set(&self.gog_invite_code)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Date {
    pub day: u32,
    pub season: String,
    pub year: u32,
}

impl Date {
    /// Sorts dates. `None` for a season that the game does not have.
    pub fn order(&self) -> Option<(u32, usize, u32)> {
        let seasons = ["spring", "summer", "fall", "winter"];
        let season = seasons.iter().position(|name| name.eq_ignore_ascii_case(&self.season))?;
        Some((self.year, season, self.day))
    }

    pub fn festival(&self) -> Option<&'static str> {
        Some(match self.order().map(|(_, season, day)| (season, day))? {
            (0, 13) => "the Egg Festival",
            (0, 24) => "the Flower Dance",
            (1, 11) => "the Luau",
            (1, 28) => "the Dance of the Moonlight Jellies",
            (2, 16) => "the Stardew Valley Fair",
            (2, 27) => "Spirit's Eve",
            (3, 8) => "the Festival of Ice",
            (3, 25) => "the Feast of the Winter Star",
            _ => return None,
        })
    }
}

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}, year {}", self.season, self.day, self.year)
    }
}

/// The server's `GET /health`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    pub timestamp: Option<String>,
    pub last_tick_ms: Option<u64>,
    pub tick_count: u64,
    pub is_frozen: bool,
    status: Option<String>,
    /// Read from the game at each request, unlike `/status`. False at night, and during an event.
    pub game_available: Option<bool>,
}

impl Health {
    /// Why this answer does not show a ticking game.
    pub fn doubt(&self) -> Option<&'static str> {
        let is_late = |ms: u64| ms > 1000 * MAX_FRESH_SECONDS as u64;
        if self.tick_count == 0 || self.last_tick_ms.is_none() {
            Some("there has been no tick yet")
        } else if self.is_frozen || self.last_tick_ms.is_some_and(is_late) {
            Some("it is frozen")
        } else {
            self.status.as_ref().filter(|it| *it != "ok").map(|_| "its status is not ok")
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub uptime_seconds: Option<i64>,
}

#[derive(Debug, Deserialize)]
pub struct Farmhands {
    pub farmhands: Vec<Farmhand>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Farmhand {
    pub id: i64,
    pub is_customized: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cabins {
    pub available_count: u32,
    #[serde(default)]
    pub cabins: Vec<Cabin>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Cabin {
    pub tile_x: i32,
    pub tile_y: i32,
    pub is_hidden: bool,
    pub owner_id: i64,
    pub is_assigned: bool,
}

/// `GET /auth`: the password lobby.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lobby {
    pub enabled: bool,
    pub pending_count: u32,
    pub timeout_seconds: u32,
}

/// `GET /diagnostics/state`.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Diagnostics {
    pub other_farmer_uids: Vec<i64>,
    /// With the host.
    online_farmer_count: u32,
    pub net_ready: Vec<ReadyCheck>,
    pub farmhand_data: Vec<Slot>,
    /// What the server could not read, such as everything while its game thread is blocked.
    pub failed_fields: Vec<String>,
    active_clickable_menu: Option<String>,
}

impl Diagnostics {
    /// A ready check that some have reached, and not all.
    pub fn unfinished_check(&self) -> Option<&ReadyCheck> {
        self.net_ready.iter().find(|it| (1..it.number_required).contains(&it.number_ready))
    }

    /// The game keeps this one all day, so it means something only once it is time for bed.
    pub fn sleep_check(&self) -> Option<&ReadyCheck> {
        self.net_ready.iter().find(|it| it.id == "sleep" && it.number_ready < it.number_required)
    }

    /// Whom the unfinished check waits for. `in_lobby` of the `players` are left out of checks.
    pub fn missing_party(&self, players: u32, in_lobby: u32) -> Option<Missing> {
        let check = self.unfinished_check()?;
        // The snapshot's count may be a second old.
        let players = players.max(self.online_farmer_count.saturating_sub(1));
        let is_host_ready = self.active_clickable_menu.as_deref() == Some(WAITING_DIALOG);
        Some(if check.number_required - 1 > players {
            Missing::NobodyOnline
        } else if !is_host_ready
            && check.number_ready + 1 == check.number_required
            && check.number_ready >= players.saturating_sub(in_lobby)
        {
            Missing::Host
        } else {
            Missing::Player
        })
    }

    /// What the host has open, unless it only waits for the others.
    pub fn menu(&self) -> Option<&str> {
        self.active_clickable_menu.as_deref().filter(|name| !["", WAITING_DIALOG].contains(name))
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadyCheck {
    pub id: String,
    pub number_ready: u32,
    pub number_required: u32,
}

impl ReadyCheck {
    pub fn describe(&self) -> Text {
        let Self { ref id, number_ready, number_required } = *self;
        text!(
            "\"{id}\", {number_ready} of {number_required} ready",
            id,
            number_ready,
            number_required
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Player,
    /// It follows only once all the players are ready.
    Host,
    /// The check needs more farmers than there are.
    NobodyOnline,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Slot {
    pub unique_multiplayer_id: i64,
    pub is_customized: bool,
    pub has_user_id: bool,
    pub owner_platform: Option<String>,
}

/// The sidecar's `GET /health`.
#[derive(Debug, Deserialize)]
pub struct SidecarHealth {
    pub accounts: Vec<Account>,
}

#[derive(Debug, Deserialize)]
pub struct Account {
    pub logged_in: bool,
    /// From about preview.140.
    pub token_days_remaining: Option<f64>,
}
