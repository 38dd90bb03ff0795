//! Being online: coming, moving about and going, whoever controls the farmhand.

mod bots;
mod connection;
mod ownership;
mod roles;
mod scripted;

use observations::cite;
use serde_json::json;

use crate::link::{ChatKind, ChatLine, FromServer, Transport};
use crate::settings::CabinStrategy;
use crate::{FARMHOUSE, Farm, FarmerId, Place, Player, Refusal, Seat, Tile};

pub(crate) const KICKED: &str = "You have been kicked from the game";
const CABIN_ENTRY: Tile = Tile::new(3, 11);
const MAX_NAME_LETTERS: usize = 64;

pub(crate) fn check_name(name: &str) -> Result<(), Refusal> {
    let printable = !name.trim().is_empty() && !name.chars().any(char::is_control);
    if printable && name.chars().count() <= MAX_NAME_LETTERS {
        return Ok(());
    }
    Err(Refusal::other(format!("A name must be 1 to {MAX_NAME_LETTERS} printable characters")))
}

impl Farm {
    fn is_full(&self) -> bool {
        let limit = self.world.as_ref().map_or(0, |world| world.max_players);
        self.players.len() >= usize::try_from(limit).unwrap_or(0)
    }

    fn require_room(&mut self) -> Result<(), Refusal> {
        if !self.is_ready() {
            return Err(Refusal::NotReady);
        }
        if self.is_full() {
            self.cite(cite!("farmhands.player-limit"));
            let count = self.players.len();
            return Err(Refusal::other(format!("The server is full: {count} player(s) online")));
        }
        Ok(())
    }

    /// Puts a farmhand online. The caller has checked that it may be taken.
    fn seat(&mut self, id: FarmerId, seat: Seat, transport: Transport) {
        self.cite(cite!("farmhands.join", "cabins.seen-at-the-stack"));
        self.claim(id, &transport);
        let Some(world) = &mut self.world else { return };
        world.ever_joined.insert(id);
        if let Some(farmer) = world.farmer_mut(id) {
            farmer.wake_up_at_home();
        }
        self.diagnostic("farmhand_request", json!({ "approved": true, "sourceFarmerId": id }));
        self.notice(id, "has joined.");
        self.promote_listed_admin(id, &transport);
        self.players.push(Player::new(id, seat, transport, self.now_ms));
        self.ensure_free_cabins(1);
        // A client must have the world before the greetings arrive, yet start in the lobby.
        let greetings_from = self.outbox.events.len();
        self.on_player_joined(id);
        let greetings = self.outbox.events.split_off(greetings_from);
        self.send_changed_views();
        self.outbox.events.extend(greetings);
    }

    fn make_character(&mut self, id: FarmerId, name: &str) -> Result<(), Refusal> {
        check_name(name)?;
        let farmer = self.farmer_mut(id).filter(|farmer| !farmer.customized);
        let farmer = farmer.ok_or_else(|| Refusal::other("The character is already made"))?;
        name.clone_into(&mut farmer.name);
        farmer.customized = true;
        self.on_character_made(id);
        Ok(())
    }

    pub(crate) fn leave(&mut self, id: FarmerId) {
        if self.player(id).is_none() {
            return;
        }
        self.on_player_leaving(id);
        self.players.retain(|player| player.id != id);
        self.diagnostic("peer_disconnected_engine", json!({ "id": id }));
        self.notice(id, "has left.");
        self.release_abandoned_claim(id);
    }

    pub(crate) fn kick(&mut self, id: FarmerId, reason: &str) {
        let seat = self.player(id).map(|player| player.seat);
        self.leave(id);
        if let Some(Seat::Link(connection)) = seat {
            self.send(connection, FromServer::Disconnected { reason: reason.to_owned() });
        }
    }

    pub(crate) fn drop_everybody(&mut self, reason: &str) {
        while let Some(id) = self.players.last().map(|player| player.id) {
            self.kick(id, reason);
        }
        for caller in std::mem::take(&mut self.callers) {
            self.send(caller.connection, FromServer::Disconnected { reason: reason.to_owned() });
        }
    }

    /// A move that the player asks for, and that the mod may turn elsewhere.
    fn walk(&mut self, id: FarmerId, to: Place) -> Result<(), Refusal> {
        let to = self.on_warp(id, to)?;
        let guarded = self.loaded()?.cabin_strategy != CabinStrategy::None;
        if guarded && to.location.eq_ignore_ascii_case(FARMHOUSE) {
            self.cite(cite!("cabins.farmhouse-is-closed"));
            self.whisper(id, "Can't enter main building, porting to your own cabin");
            self.warp_home(id);
        } else {
            self.warp(id, to);
        }
        Ok(())
    }

    pub(crate) fn warp(&mut self, id: FarmerId, to: Place) {
        if let Some(farmer) = self.farmer_mut(id) {
            farmer.place = to;
        }
        if let Some(player) = self.player_mut(id) {
            player.in_bed = false;
        }
    }

    pub(crate) fn warp_home(&mut self, id: FarmerId) {
        if let Some(cabin) = self.world.as_ref().and_then(|world| world.cabin_of(id)) {
            self.warp(id, Place::new(cabin.indoors.clone(), CABIN_ENTRY));
        }
    }

    fn notice(&mut self, id: FarmerId, what: &str) {
        if self.players.iter().any(|player| matches!(player.seat, Seat::Link(_))) {
            self.cite(cite!("farmhands.join-notices"));
        }
        let text = format!("{} ({id}) {what}", self.name_of(id));
        self.show_to_all(&ChatLine { kind: ChatKind::Notice, from: String::new(), text });
    }
}
