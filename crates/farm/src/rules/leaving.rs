//! Going offline, by choice or not.

use serde_json::json;

use super::{lobby, messages, ownership};
use crate::link::{ConnectionId, FromServer};
use crate::parts::Seat;
use crate::state::Farm;
use crate::world::FarmerId;

pub(crate) const KICKED: &str = "You have been kicked from the game";

pub(crate) fn leave(farm: &mut Farm, id: FarmerId) {
    if farm.player(id).is_none() {
        return;
    }
    farm.weddings.forget(id);
    farm.festivals.forget(id);
    lobby::discard_edits(farm, id);
    lobby::stop_waiting(farm, id);
    farm.roster.remove_player(id);
    farm.diagnostic("peer_disconnected_engine", json!({ "id": id }));
    messages::notice(farm, id, "has left.");
    ownership::release_abandoned_claim(farm, id);
}

pub(crate) fn kick(farm: &mut Farm, id: FarmerId, reason: &str) {
    let seat = farm.player(id).map(|player| player.seat);
    leave(farm, id);
    if let Some(Seat::Link(connection)) = seat {
        farm.outbox.send(connection, FromServer::Disconnected { reason: reason.to_owned() });
    }
}

pub(crate) fn drop_everybody(farm: &mut Farm, reason: &str) {
    while let Some(id) = farm.roster.players().last().map(|player| player.id) {
        kick(farm, id, reason);
    }
    for caller in farm.roster.take_callers() {
        farm.outbox.send(caller.connection, FromServer::Disconnected { reason: reason.to_owned() });
    }
}

pub(crate) fn hang_up(farm: &mut Farm, connection: ConnectionId) {
    farm.roster.remove_caller(connection);
    if let Some(id) = farm.roster.player_on(connection) {
        leave(farm, id);
    }
}
