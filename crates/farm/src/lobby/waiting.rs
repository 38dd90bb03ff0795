//! A player's stay in the lobby: arrival, greeting, reminders and timeout.

use observations::{Cites, cite};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::players::KICKED;
use crate::{AuthStatus, Farm, FarmerId, Level, Seat};

const ARRIVAL: Cites = cite!("login.lobby");
const PROMPTS: Cites = cite!("login.prompts");
const TIMEOUT: Cites = cite!("login.timeout");

const GREETING_DELAY_MS: u64 = 2_000;
const REMINDER_INTERVAL_MS: u64 = 30_000;
const GREETING: [&str; 3] = [
    "[aqua]Welcome! This server is password protected.",
    "[yellow]You're in the lobby until you authenticate.",
    "[red]DO NOT drop items here - they will be deleted!",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Waiting {
    pub id: FarmerId,
    pub failed_attempts: i32,
    /// The interior of the player's own lobby cabin, in the individual mode.
    own_cabin: Option<String>,
    /// Unset while a new player is still making a character, and cannot type.
    ready_at_ms: Option<u64>,
    prompted_at_ms: Option<u64>,
}

impl Waiting {
    fn prompt_due(&self) -> Option<u64> {
        let reminder = self.prompted_at_ms.map(|at| at.saturating_add(REMINDER_INTERVAL_MS));
        reminder.or(self.ready_at_ms.map(|at| at.saturating_add(GREETING_DELAY_MS)))
    }

    fn timeout_due(&self, timeout_seconds: i32) -> Option<u64> {
        let seconds = u64::try_from(timeout_seconds).ok().filter(|seconds| *seconds > 0)?;
        Some(self.ready_at_ms?.saturating_add(seconds * 1000))
    }
}

impl Farm {
    pub(crate) fn log_password_protection(&mut self) {
        let AuthStatus { enabled, max_attempts, timeout_seconds, .. } = self.auth_status();
        let state = if enabled {
            format!("ENABLED (maxAttempts={max_attempts}, timeout={timeout_seconds}s)")
        } else {
            "is DISABLED".into()
        };
        self.log(Level::Info, ARRIVAL, format!("[Auth] Password protection {state}"));
    }

    /// Puts a player who has just joined a protected farm in the lobby. Bots know the password.
    pub(crate) fn start_waiting(&mut self, id: FarmerId) {
        let is_protected = self.config.password.is_some();
        let Some(player) = self.player_mut(id) else { return };
        if !is_protected || matches!(player.seat, Seat::Bot { .. }) {
            return;
        }
        player.authenticated = false;
        self.cite(ARRIVAL);
        let own_cabin = self.enter_lobby_cabin(id);
        let has_character = self.farmer(id).is_some_and(|farmer| farmer.customized);
        self.lobby.waiting.push(Waiting {
            id,
            failed_attempts: 0,
            own_cabin,
            ready_at_ms: has_character.then_some(self.now_ms),
            prompted_at_ms: None,
        });
        let data = json!({"playerId": id, "totalUnauthenticated": self.lobby.waiting.len()});
        self.diagnostic("lobby_unauthenticated_registered", data);
    }

    pub(crate) fn start_login_clock(&mut self, id: FarmerId) {
        let now = self.now_ms;
        if let Some(waiting) = self.waiting_mut(id) {
            waiting.ready_at_ms.get_or_insert(now);
        }
    }

    /// Takes the player out of the lobby, to the farmhand's own cabin.
    pub(super) fn stop_waiting(&mut self, id: FarmerId) {
        let Some(waiting) = self.lobby.waiting.extract_if(.., |waiting| waiting.id == id).next()
        else {
            return;
        };
        let data = json!({"playerId": id, "remainingUnauthenticated": self.lobby.waiting.len()});
        self.diagnostic("lobby_unauthenticated_unregistered", data);
        self.warp_home(id);
        if let Some(indoors) = waiting.own_cabin {
            self.destroy_cabin(&indoors);
        }
    }

    pub(super) fn waiting_mut(&mut self, id: FarmerId) -> Option<&mut Waiting> {
        self.lobby.waiting.iter_mut().find(|waiting| waiting.id == id)
    }

    pub(crate) fn lobby_due(&self) -> Option<u64> {
        let timeout = self.config.auth_timeout_seconds;
        let dues = |waiting: &Waiting| [waiting.prompt_due(), waiting.timeout_due(timeout)];
        self.lobby.waiting.iter().flat_map(dues).flatten().min()
    }

    pub(crate) fn tend_lobby(&mut self) {
        let (now, timeout) = (self.now_ms, self.config.auth_timeout_seconds);
        for waiting in self.lobby.waiting.clone() {
            if waiting.timeout_due(timeout).is_some_and(|due| due <= now) {
                self.time_out(waiting.id, timeout);
            } else if waiting.prompt_due().is_some_and(|due| due <= now) {
                self.prompt(waiting.id);
            }
        }
    }

    fn prompt(&mut self, id: FarmerId) {
        self.cite(PROMPTS);
        let now = self.now_ms;
        if self.waiting_mut(id).and_then(|waiting| waiting.prompted_at_ms.replace(now)).is_none() {
            for line in GREETING {
                self.whisper(id, line);
            }
        }
        self.whisper(id, "Type !login YOUR_PASSWORD to play");
    }

    fn time_out(&mut self, id: FarmerId, seconds: i32) {
        let text = format!("[Auth] Player {id} timed out after {seconds}s - kicking");
        self.log(Level::Warn, TIMEOUT, text);
        self.whisper(id, "Authentication timeout. Disconnecting...");
        self.kick(id, KICKED);
    }
}
