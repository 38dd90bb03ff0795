//! A game client's way in: hello, the farmhand list, and the pick.

use observations::cite;

use super::{cabins, joining, ownership, roles};
use crate::link::{ConnectionId, FromServer, Slot, Transport};
use crate::outcome::{Level, Refusal};
use crate::parts::{Caller, Seat};
use crate::state::Farm;
use crate::world::{Farmer, FarmerId};

pub(crate) fn hello(
    farm: &mut Farm,
    connection: ConnectionId,
    transport: Transport,
    invite_code: Option<&str>,
) -> Result<(), Refusal> {
    let cites = cite!("farmhands.transports");
    farm.cite(cites);
    farm.loaded()?;
    farm.network.admit(&transport, invite_code)?;
    require_lobby(farm, &transport)?;
    let identity = transport.identity();
    if let Some(identity) = &identity {
        roles::check_not_banned(farm, &identity.id)?;
    }
    let id = identity.map(|identity| format!(" (platform id {})", identity.id));
    let text = format!("Client connected via {}{}", transport.name(), id.unwrap_or_default());
    farm.log(Level::Info, cites, text);
    farm.roster.add_caller(connection, transport);
    if !farm.is_ready() {
        farm.outbox.send(connection, FromServer::WaitingForHost);
    }
    Ok(())
}

fn require_lobby(farm: &mut Farm, transport: &Transport) -> Result<(), Refusal> {
    let platform = transport.identity().map(|identity| identity.platform);
    if platform.is_none() || platform != farm.faults.dead_lobby() {
        return Ok(());
    }
    farm.cite(cite!("fault.stale-lobby"));
    Err(Refusal::other("The lobby behind this invite code no longer exists"))
}

pub(crate) fn send_farmhand_lists(farm: &mut Farm) {
    while let Some(caller) = farm.roster.callers().iter().find(|caller| caller.waiting) {
        if !farm.is_ready() {
            return;
        }
        let caller = caller.clone();
        send_farmhand_list(farm, caller);
    }
}

fn send_farmhand_list(farm: &mut Farm, Caller { connection, transport, .. }: Caller) {
    farm.cite(cite!("farmhands.list", "farmhands.slot-reserved"));

    let free = free_slot_for(farm, &transport);
    farm.roster.offer(connection, free, farm.clock.now_ms());
    let Some(world) = &farm.world else { return };
    let characters = world.farmhands.iter().filter(|farmhand| {
        farmhand.customized
            && farm.player(farmhand.id).is_none()
            && ownership::may_play(farm, farmhand, &transport)
    });
    let slots = characters
        .chain(free.and_then(|id| world.farmer(id)))
        .map(|farmhand| slot(farmhand, &world.farm_name))
        .collect();
    farm.outbox.send(connection, FromServer::Farmhands { date: world.date, slots });
}

/// A slot without a character that no other caller was offered; built if need be.
fn free_slot_for(farm: &mut Farm, transport: &Transport) -> Option<FarmerId> {
    cabins::ensure_free(farm, farm.roster.reserved_slots(farm.clock.now_ms()).count() + 1);
    unreserved_slot(farm, transport)
}

pub(crate) fn unreserved_slot(farm: &Farm, transport: &Transport) -> Option<FarmerId> {
    let mut slots = farm.world.as_ref()?.farmhands.iter().filter(|slot| !slot.customized);
    let slot = slots.find(|slot| {
        farm.player(slot.id).is_none()
            && ownership::may_play(farm, slot, transport)
            && farm.roster.reserved_slots(farm.clock.now_ms()).all(|reserved| reserved != slot.id)
    })?;
    Some(slot.id)
}

pub(crate) fn select(
    farm: &mut Farm,
    connection: ConnectionId,
    id: FarmerId,
) -> Result<(), Refusal> {
    let caller = farm.roster.caller(connection).ok_or_else(|| Refusal::other("Not connected"))?;
    let transport = caller.transport.clone();
    joining::require_room(farm)?;
    let farmhand = farm.loaded()?.farmhands.iter().find(|farmhand| farmhand.id == id);
    let farmhand = farmhand.filter(|_| farm.player(id).is_none()).cloned();
    let farmhand = farmhand.ok_or_else(|| Refusal::other("That farmhand is not available"))?;
    ownership::check(farm, &farmhand, &transport)?;
    roles::check_not_banned(farm, &roles::user_id(id, &transport))?;
    farm.roster.remove_caller(connection);
    joining::seat(farm, id, Seat::Link(connection), transport);
    Ok(())
}

fn slot(farmhand: &Farmer, farm_name: &str) -> Slot {
    Slot {
        id: farmhand.id,
        name: farmhand.name.clone(),
        customized: farmhand.customized,
        user_id: farmhand.user_id.clone(),
        farm_name: farm_name.to_owned(),
    }
}
