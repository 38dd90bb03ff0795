//! The password rule: players wait in a lobby until they log in.

use observations::{Cites, cite};
use serde_json::json;

use super::{cabins, lobby_cabins, movement};
use crate::outcome::{Answer, Level, Refusal};
use crate::parts::{Seat, Session};
use crate::queries::AuthStatus;
use crate::state::Farm;
use crate::world::FarmerId;

pub(crate) const LOG_IN_FIRST: &str = "Please authenticate first: !login <password>";

const ARRIVAL: Cites = cite!("login.lobby");

pub(crate) fn log_password_protection(farm: &mut Farm) {
    let AuthStatus { enabled, max_attempts, timeout_seconds, .. } = farm.auth_status();
    let state = if enabled {
        format!("ENABLED (maxAttempts={max_attempts}, timeout={timeout_seconds}s)")
    } else {
        "is DISABLED".into()
    };
    farm.log(Level::Info, ARRIVAL, format!("[Auth] Password protection {state}"));
}

pub(crate) fn set_auth_timeout(farm: &mut Farm, seconds: i32) -> Result<Answer, Refusal> {
    farm.config.password.as_ref().ok_or(Refusal::NoPassword)?;
    let previous = std::mem::replace(&mut farm.config.auth_timeout_seconds, seconds);
    let text = format!("[API] Auth timeout changed: {previous}s → {seconds}s");
    farm.log(Level::Info, cite!("farm.set-auth-timeout"), text);
    Ok(Answer::Done)
}

/// The server drops whatever a waiting player does to the world.
pub(crate) fn require_login(farm: &Farm, id: FarmerId) -> Result<(), Refusal> {
    if farm.roster.waits_in_lobby(id) { Err(Refusal::other(LOG_IN_FIRST)) } else { Ok(()) }
}

/// Puts a player who has just joined a protected farm in the lobby. Bots know the password.
pub(crate) fn start_waiting(farm: &mut Farm, id: FarmerId) {
    let is_protected = farm.config.password.is_some();
    let Some(player) = farm.player(id) else { return };
    if !is_protected || matches!(player.seat, Seat::Bot { .. }) {
        return;
    }
    farm.roster.set_authenticated(id, false);
    farm.cite(ARRIVAL);
    let own_cabin = lobby_cabins::enter(farm, id);
    farm.lobby.enter(id, own_cabin);
    if farm.farmer(id).is_some_and(|farmer| farmer.customized) {
        farm.lobby.start_timers(id, farm.clock.now_ms());
    }
    let data = json!({"playerId": id, "totalUnauthenticated": farm.lobby.waiting_count()});
    farm.diagnostic("lobby_unauthenticated_registered", data);
}

pub(crate) fn let_in(farm: &mut Farm, id: FarmerId) {
    farm.roster.set_authenticated(id, true);
    stop_waiting(farm, id);
}

/// Takes the player out of the lobby, to the farmhand's own cabin.
pub(crate) fn stop_waiting(farm: &mut Farm, id: FarmerId) {
    if !farm.lobby.is_waiting(id) {
        return;
    }
    let own_cabin = farm.lobby.leave(id);
    let data = json!({"playerId": id, "remainingUnauthenticated": farm.lobby.waiting_count()});
    farm.diagnostic("lobby_unauthenticated_unregistered", data);
    movement::warp_home(farm, id);
    if let Some(indoors) = own_cabin {
        cabins::destroy(farm, &indoors);
    }
}

/// Ends the editor's session unsaved. Gives the layout's name, and whether it was new.
pub(crate) fn discard_edits(farm: &mut Farm, editor: FarmerId) -> Option<(String, bool)> {
    let name = end_session(farm, editor)?.layout;
    let was_new = farm.world.as_mut()?.layouts.discard(&name);
    Some((name, was_new))
}

pub(crate) fn end_session(farm: &mut Farm, editor: FarmerId) -> Option<Session> {
    let session = farm.lobby.close_session(editor)?;
    movement::warp(farm, editor, session.came_from.clone());
    cabins::destroy(farm, &session.indoors);
    Some(session)
}
