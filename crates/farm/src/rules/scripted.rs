//! Players without a client.

use super::{cabins, festivals, joining, night, picking, roles};
use crate::command::Who;
use crate::link::Transport;
use crate::outcome::{Answer, Refusal};
use crate::parts::Seat;
use crate::state::Farm;
use crate::world::{Farmer, FarmerId, Platform, check_name};

/// Takes the farmhand of that name as its owner would, or else a free slot over LAN.
pub(crate) fn join_by_name(farm: &mut Farm, name: &str, seat: Seat) -> Result<Answer, Refusal> {
    check_name(name).map_err(Refusal::Other)?;
    let who = Who::Name(name.to_owned());
    let known = farm.loaded()?.farmhands.iter().find(|farmhand| who.matches(farmhand));
    let known = known.map(|farmhand| (farmhand.id, farmhand.customized, usual_transport(farmhand)));
    if known.as_ref().is_some_and(|(id, ..)| farm.player(*id).is_some()) {
        return Err(Refusal::other(format!("{name} is already online")));
    }
    joining::require_room(farm)?;
    let (id, has_character, transport) = match known {
        Some(known) => known,
        None => (slot_for_newcomer(farm)?, false, Transport::Lan),
    };
    roles::check_not_banned(farm, &roles::user_id(id, &transport))?;
    joining::seat(farm, id, seat, transport);
    if !has_character {
        joining::make_character(farm, id, name)?;
    }
    Ok(Answer::Farmer { id, name: farm.name_of(id) })
}

fn slot_for_newcomer(farm: &mut Farm) -> Result<FarmerId, Refusal> {
    let slot = picking::unreserved_slot(farm, &Transport::Lan).or_else(|| cabins::build(farm));
    slot.ok_or_else(|| Refusal::other("No cabin is free, and the map has no place for another"))
}

/// Has the online player of that name do something.
pub(crate) fn as_player(
    farm: &mut Farm,
    name: String,
    act: impl FnOnce(&mut Farm, FarmerId),
) -> Result<Answer, Refusal> {
    farm.loaded()?;
    let who = Who::Name(name);
    let Some(farmer) = farm.online().find(|farmer| who.matches(farmer)) else {
        let online: Vec<&str> = farm.online().map(|farmer| farmer.name.as_str()).collect();
        let online = if online.is_empty() { "nobody".to_owned() } else { online.join(", ") };
        return Err(Refusal::other(format!("Player {who} is not online (online: {online})")));
    };
    let (id, name) = (farmer.id, farmer.name.clone());
    act(farm, id);
    Ok(Answer::Farmer { id, name })
}

pub(crate) fn send_everybody_to_bed(farm: &mut Farm) -> Result<Answer, Refusal> {
    farm.loaded()?;
    if farm.faults.stuck().is_some() {
        return Err(Refusal::other("The world is stuck; set world-stuck off first"));
    }
    if farm.saves.is_saving() {
        return Err(Refusal::other("The game is held in a save; set saving off first"));
    }
    if !farm.faults.is_night_held() {
        festivals::end(farm);
        for id in farm.participants().map(|player| player.id).collect::<Vec<_>>() {
            night::go_to_bed(farm, id);
        }
        night::host_goes_to_bed(farm);
    }
    Ok(Answer::Done)
}

pub(crate) fn usual_transport(farmhand: &Farmer) -> Transport {
    match farmhand.owner().map(|owner| (owner.platform, owner.id.parse())) {
        Some((Platform::Steam, Ok(id))) => Transport::Steam { id },
        Some((Platform::Galaxy, Ok(id))) => Transport::Galaxy { id },
        _ => Transport::Lan,
    }
}
