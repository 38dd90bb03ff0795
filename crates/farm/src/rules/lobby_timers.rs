//! The greeting, the reminders and the timeout of a player who has not logged in.

use observations::{Cites, cite};

use super::leaving::KICKED;
use super::{leaving, messages};
use crate::outcome::Level;
use crate::parts::LobbyTimer;
use crate::state::Farm;
use crate::world::FarmerId;

const PROMPTS: Cites = cite!("login.prompts");
const TIMEOUT: Cites = cite!("login.timeout");

const GREETING: [&str; 3] = [
    "[aqua]Welcome! This server is password protected.",
    "[yellow]You're in the lobby until you authenticate.",
    "[red]DO NOT drop items here - they will be deleted!",
];

pub(crate) fn run(farm: &mut Farm) {
    let timeout = farm.config.auth_timeout_seconds;
    for (id, timer) in farm.lobby.due_timers(farm.clock.now_ms(), timeout) {
        match timer {
            LobbyTimer::Timeout => time_out(farm, id, timeout),
            LobbyTimer::Prompt => prompt(farm, id),
        }
    }
}

fn prompt(farm: &mut Farm, id: FarmerId) {
    farm.cite(PROMPTS);
    if farm.lobby.note_prompt(id, farm.clock.now_ms()).is_none() {
        for line in GREETING {
            messages::whisper(farm, id, line);
        }
    }
    messages::whisper(farm, id, "Type !login YOUR_PASSWORD to play");
}

fn time_out(farm: &mut Farm, id: FarmerId, seconds: i32) {
    let text = format!("[Auth] Player {id} timed out after {seconds}s - kicking");
    farm.log(Level::Warn, TIMEOUT, text);
    messages::whisper(farm, id, "Authentication timeout. Disconnecting...");
    leaving::kick(farm, id, KICKED);
}
