//! Players without a client.

use super::check_name;
use super::roles::user_id;
use crate::link::Transport;
use crate::{Answer, Farm, Farmer, FarmerId, Platform, Refusal, Seat, Who};

impl Farm {
    /// Takes the farmhand of that name as its owner would, or else a free slot over LAN.
    pub(crate) fn join_by_name(&mut self, name: &str, seat: Seat) -> Result<Answer, Refusal> {
        check_name(name)?;
        let who = Who::Name(name.to_owned());
        let known = self.loaded()?.farmhands.iter().find(|farmhand| who.matches(farmhand));
        let known =
            known.map(|farmhand| (farmhand.id, farmhand.customized, usual_transport(farmhand)));
        if known.as_ref().is_some_and(|(id, ..)| self.player(*id).is_some()) {
            return Err(Refusal::other(format!("{name} is already online")));
        }
        self.require_room()?;
        let (id, has_character, transport) = match known {
            Some(known) => known,
            None => (self.slot_for_newcomer()?, false, Transport::Lan),
        };
        self.check_not_banned(&user_id(id, &transport))?;
        self.seat(id, seat, transport);
        if !has_character {
            self.make_character(id, name)?;
        }
        Ok(Answer::Farmer { id, name: self.name_of(id) })
    }

    fn slot_for_newcomer(&mut self) -> Result<FarmerId, Refusal> {
        let slot = self.unreserved_slot(&Transport::Lan).or_else(|| self.build_cabin());
        slot.ok_or_else(|| Refusal::other("No cabin is free, and the map has no place for another"))
    }

    /// Has the online player of that name do something.
    pub(crate) fn as_player(
        &mut self,
        name: String,
        act: impl FnOnce(&mut Self, FarmerId),
    ) -> Result<Answer, Refusal> {
        self.loaded()?;
        let who = Who::Name(name);
        let Some(farmer) = self.online().find(|farmer| who.matches(farmer)) else {
            let online: Vec<&str> = self.online().map(|farmer| farmer.name.as_str()).collect();
            let online = if online.is_empty() { "nobody".to_owned() } else { online.join(", ") };
            return Err(Refusal::other(format!("Player {who} is not online (online: {online})")));
        };
        let (id, name) = (farmer.id, farmer.name.clone());
        act(self, id);
        Ok(Answer::Farmer { id, name })
    }
}

pub(super) fn usual_transport(farmhand: &Farmer) -> Transport {
    match farmhand.owner().map(|owner| (owner.platform, owner.id.parse())) {
        Some((Platform::Steam, Ok(id))) => Transport::Steam { id },
        Some((Platform::Galaxy, Ok(id))) => Transport::Galaxy { id },
        _ => Transport::Lan,
    }
}
