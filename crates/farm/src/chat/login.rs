//! `!login` and `!authstatus`.

use serde_json::json;

use super::invocation::Invocation;
use crate::outcome::Level;
use crate::password::STAND_IN;
use crate::rules::leaving::KICKED;
use crate::rules::{leaving, lobby, roles};

pub(super) fn login(call: &mut Invocation, attempt: &[&str]) {
    if call.farm.config.password.is_none() {
        call.reply("Password protection is not enabled on this server.");
    } else if !call.farm.roster.waits_in_lobby(call.caller) {
        call.reply("You are already authenticated.");
    } else if attempt.is_empty() {
        call.reply("Usage: !login <password>");
    } else if attempt == [STAND_IN] {
        // Chat arrives with the stand-in for the right password, and for nothing else.
        admit(call);
    } else {
        turn_down(call);
    }
}

pub(super) fn auth_status(call: &mut Invocation, _: &[&str]) {
    if call.farm.config.password.is_none() {
        return call.reply("Password protection is not enabled.");
    }
    call.reply("=== Player Authentication Status ===");
    for id in call.farm.online().map(|farmer| farmer.id).collect::<Vec<_>>() {
        let status = if call.farm.roster.waits_in_lobby(id) { "PENDING" } else { "OK" };
        let user = roles::user_name(call.farm, id).unwrap_or_else(|| "Unknown".into());
        call.reply(format!("[{status}] {} ({user})", call.farm.name_of(id)));
    }
}

fn admit(call: &mut Invocation) {
    let id = call.caller;
    call.log(Level::Info, format!("[Auth] {id} authenticated!"));
    note_attempt(call, "success");
    lobby::let_in(call.farm, id);
    if let Some(home) = call.farm.farmer(id).map(|farmer| farmer.place.clone()) {
        let (location, x, y) = (home.location, home.tile.x, home.tile.y);
        call.log(Level::Info, format!("[Auth] Warping {id} to {location} @ ({x},{y})"));
        let data = json!({"playerId": id, "location": location, "tileX": x, "tileY": y});
        call.farm.diagnostic("auth_warped", data);
    }
    call.reply("Welcome! You may now play.");
    call.log(Level::Info, format!("[LoginCommand] Player {id} authenticated successfully"));
}

fn turn_down(call: &mut Invocation) {
    let (id, allowed) = (call.caller, call.farm.config.max_login_attempts);
    let Some(failed) = call.farm.lobby.note_failed_attempt(id) else { return };
    call.log(Level::Warn, format!("[Auth] Player {id} failed authentication ({failed}/{allowed})"));
    if failed < allowed {
        note_attempt(call, "wrong_password");
        call.reply(format!("Wrong password. {} tries left.", allowed - failed));
    } else {
        call.log(Level::Warn, format!("[Auth] Player {id} exceeded max attempts - kicking"));
        note_attempt(call, "kicked_max_attempts");
        leaving::kick(call.farm, id, KICKED);
    }
}

fn note_attempt(call: &mut Invocation, result: &str) {
    let failed = call.farm.lobby.failed_attempts(call.caller);
    let data = json!({"playerId": call.caller, "result": result, "failedAttempts": failed});
    call.farm.diagnostic("auth_login_attempted", data);
}
