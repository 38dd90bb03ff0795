//! Coming online, whoever controls the farmhand.

use observations::cite;
use serde_json::json;

use super::{cabins, lobby, messages, ownership, roles, views};
use crate::link::Transport;
use crate::outcome::Refusal;
use crate::parts::Seat;
use crate::state::Farm;
use crate::world::{FarmerId, check_name};

pub(crate) fn is_full(farm: &Farm) -> bool {
    let limit = farm.world.as_ref().map_or(0, |world| world.max_players);
    farm.roster.players().len() >= usize::try_from(limit).unwrap_or(0)
}

pub(crate) fn require_room(farm: &mut Farm) -> Result<(), Refusal> {
    if !farm.is_ready() {
        return Err(Refusal::NotReady);
    }
    if is_full(farm) {
        farm.cite(cite!("farmhands.player-limit"));
        let count = farm.roster.players().len();
        return Err(Refusal::other(format!("The server is full: {count} player(s) online")));
    }
    Ok(())
}

/// Puts a farmhand online. The caller has checked that it may be taken.
pub(crate) fn seat(farm: &mut Farm, id: FarmerId, seat: Seat, transport: Transport) {
    farm.cite(cite!("farmhands.join", "cabins.seen-at-the-stack"));
    ownership::claim(farm, id, &transport);
    let Some(world) = &mut farm.world else { return };
    world.ever_joined.insert(id);
    if let Some(farmer) = world.farmer_mut(id) {
        farmer.wake_up_at_home();
    }
    farm.diagnostic("farmhand_request", json!({ "approved": true, "sourceFarmerId": id }));
    messages::notice(farm, id, "has joined.");
    roles::promote_listed_admin(farm, id, &transport);
    farm.roster.add_player(id, seat, transport, farm.clock.now_ms());
    cabins::ensure_free(farm, 1);
    // A client must have the world before the greetings arrive, yet start in the lobby.
    let greetings_from = farm.outbox.position();
    lobby::start_waiting(farm, id);
    let greetings = farm.outbox.split_off(greetings_from);
    views::send_changed(farm);
    for greeting in greetings {
        farm.outbox.emit(greeting);
    }
}

pub(crate) fn make_character(farm: &mut Farm, id: FarmerId, name: &str) -> Result<(), Refusal> {
    check_name(name).map_err(Refusal::Other)?;
    let farmer = farm.farmer_mut(id).filter(|farmer| !farmer.customized);
    let farmer = farmer.ok_or_else(|| Refusal::other("The character is already made"))?;
    name.clone_into(&mut farmer.name);
    farmer.customized = true;
    farm.lobby.start_timers(id, farm.clock.now_ms());
    Ok(())
}
