//! A game client's way in: hello, the farmhand list, the pick, and then play.

use observations::cite;

use crate::link::{FromServer, Slot, ToServer, Transport, View};
use crate::{Answer, Caller, ConnectionId, Event, Farm, Farmer, FarmerId, Level, Refusal, Seat};

const RESERVATION_MS: u64 = 30_000;
/// The mod holds a lobby player's clock at noon.
const LOBBY_TIME: u32 = 1200;

impl Farm {
    pub(crate) fn receive(
        &mut self,
        connection: ConnectionId,
        message: ToServer,
    ) -> Result<Answer, Refusal> {
        let is_calling = self.caller(connection).is_some();
        match (message, self.player_on(connection)) {
            (ToServer::Leave, _) => self.hang_up(connection),
            (ToServer::Hello { transport, invite_code }, None) if !is_calling => {
                self.hello(connection, transport, invite_code.as_deref())?;
            }
            (ToServer::Select { farmhand }, None) => self.select(connection, farmhand)?,
            (ToServer::Hello { .. }, _) | (ToServer::Select { .. }, Some(_)) => {
                return Err(Refusal::other("Already connected"));
            }
            (_, None) => return Err(Refusal::other("Not in a game world")),
            (ToServer::Customize { name, .. }, Some(id)) => self.make_character(id, &name)?,
            (ToServer::Chat { text }, Some(id)) => self.on_chat(id, &text),
            (ToServer::Warp(to), Some(id)) => self.walk(id, to)?,
            (ToServer::Sleep, Some(id)) => self.go_to_bed(id),
            (ToServer::Act(action), Some(id)) => return self.on_action(id, action),
        }
        Ok(Answer::Done)
    }

    /// Ends the answer to a message: `Done` on a connection that lives on, or else its close.
    pub(crate) fn acknowledge(&mut self, connection: ConnectionId, refusal: Option<&Refusal>) {
        let refusal = refusal.map(Refusal::to_string);
        let closes = |event: &Event| {
            matches!(event, Event::Send { connection: to, message: FromServer::Disconnected { .. } }
                if *to == connection)
        };
        if self.caller(connection).is_some() || self.player_on(connection).is_some() {
            self.send(connection, FromServer::Done { refusal });
        } else if !self.outbox.events.iter().any(closes) {
            let reason = refusal.unwrap_or_else(|| "Left the game".to_owned());
            self.send(connection, FromServer::Disconnected { reason });
        }
    }

    pub(crate) fn hang_up(&mut self, connection: ConnectionId) {
        self.callers.retain(|caller| caller.connection != connection);
        if let Some(id) = self.player_on(connection) {
            self.leave(id);
        }
    }

    /// The farmhand that this connection plays.
    pub fn player_on(&self, connection: ConnectionId) -> Option<FarmerId> {
        let player = self.players.iter().find(|player| player.seat == Seat::Link(connection))?;
        Some(player.id)
    }

    fn caller(&self, connection: ConnectionId) -> Option<&Caller> {
        self.callers.iter().find(|caller| caller.connection == connection)
    }

    fn hello(
        &mut self,
        connection: ConnectionId,
        transport: Transport,
        invite_code: Option<&str>,
    ) -> Result<(), Refusal> {
        let cites = cite!("farmhands.transports");
        self.cite(cites);
        self.loaded()?;
        self.check_door(&transport, invite_code)?;
        self.require_lobby(&transport)?;
        let identity = transport.identity();
        if let Some(identity) = &identity {
            self.check_not_banned(&identity.id)?;
        }
        let id = identity.map(|identity| format!(" (platform id {})", identity.id));
        let text = format!("Client connected via {}{}", transport.name(), id.unwrap_or_default());
        self.log(Level::Info, cites, text);
        self.callers.push(Caller { connection, transport, waiting: true, reserved: None });
        if !self.is_ready() {
            self.send(connection, FromServer::WaitingForHost);
        }
        Ok(())
    }

    fn check_door(&self, transport: &Transport, invite_code: Option<&str>) -> Result<(), Refusal> {
        let codes = [self.invite.steam_code(), self.invite.gog_code()];
        let typed = invite_code.unwrap_or_default().trim();
        let invited = codes.iter().flatten().any(|code| code.eq_ignore_ascii_case(typed));
        match transport {
            Transport::Lan if !self.ip_connections => {
                Err(Refusal::other("The server does not accept IP connections"))
            }
            Transport::Steam { .. } | Transport::Galaxy { .. } if !invited => {
                Err(Refusal::other("No lobby has this invite code"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn send_farmhand_lists(&mut self) {
        while let Some(index) = self.callers.iter().position(|caller| caller.waiting) {
            if !self.is_ready() {
                return;
            }
            self.callers[index].waiting = false;
            self.send_farmhand_list(index);
        }
    }

    fn send_farmhand_list(&mut self, index: usize) {
        self.cite(cite!("farmhands.list", "farmhands.slot-reserved"));
        let Caller { connection, transport, .. } = self.callers[index].clone();
        let free = self.free_slot_for(&transport);
        self.callers[index].reserved = free.map(|id| (id, self.now_ms));
        let Some(world) = &self.world else { return };
        let characters = world.farmhands.iter().filter(|farmhand| {
            farmhand.customized
                && self.player(farmhand.id).is_none()
                && self.may_play(farmhand, &transport)
        });
        let slots = characters
            .chain(free.and_then(|id| world.farmer(id)))
            .map(|farmhand| slot(farmhand, &world.farm_name))
            .collect();
        self.send(connection, FromServer::Farmhands { date: world.date, slots });
    }

    /// A slot without a character that no other caller was offered; built if need be.
    pub(super) fn free_slot_for(&mut self, transport: &Transport) -> Option<FarmerId> {
        self.ensure_free_cabins(self.reserved_slots().count() + 1);
        self.unreserved_slot(transport)
    }

    pub(super) fn unreserved_slot(&self, transport: &Transport) -> Option<FarmerId> {
        let mut slots = self.world.as_ref()?.farmhands.iter().filter(|slot| !slot.customized);
        let slot = slots.find(|slot| {
            self.player(slot.id).is_none()
                && self.may_play(slot, transport)
                && self.reserved_slots().all(|reserved| reserved != slot.id)
        })?;
        Some(slot.id)
    }

    fn reserved_slots(&self) -> impl Iterator<Item = FarmerId> {
        let reservations = self.callers.iter().filter_map(|caller| caller.reserved);
        reservations.filter(|(_, since)| self.now_ms - since <= RESERVATION_MS).map(|(id, _)| id)
    }

    fn select(&mut self, connection: ConnectionId, id: FarmerId) -> Result<(), Refusal> {
        let caller = self.caller(connection).ok_or_else(|| Refusal::other("Not connected"))?;
        let transport = caller.transport.clone();
        self.require_room()?;
        let farmhand = self.loaded()?.farmhands.iter().find(|farmhand| farmhand.id == id);
        let farmhand = farmhand.filter(|_| self.player(id).is_none()).cloned();
        let farmhand = farmhand.ok_or_else(|| Refusal::other("That farmhand is not available"))?;
        self.check_ownership(&farmhand, &transport)?;
        self.check_not_banned(&super::roles::user_id(id, &transport))?;
        self.callers.retain(|caller| caller.connection != connection);
        self.seat(id, Seat::Link(connection), transport);
        Ok(())
    }

    pub(crate) fn send_changed_views(&mut self) {
        for index in 0..self.players.len() {
            let Seat::Link(connection) = self.players[index].seat else { continue };
            let Some(view) = self.view_of(self.players[index].id).map(Box::new) else { continue };
            if self.players[index].last_view.as_ref() != Some(&view) {
                self.players[index].last_view = Some(view.clone());
                self.send(connection, FromServer::View(view));
            }
        }
    }

    fn view_of(&self, id: FarmerId) -> Option<View> {
        let world = self.world.as_ref()?;
        let online = std::iter::once(&world.host).chain(self.online());
        Some(View {
            me: world.farmer(id)?.clone(),
            in_bed: self.player(id)?.in_bed,
            farm_name: world.farm_name.clone(),
            date: world.date,
            time_of_day: if self.sits_out_the_night(id) { LOBBY_TIME } else { world.time_of_day },
            online: online.map(|farmer| (farmer.id, farmer.name.clone())).collect(),
            cabins: world.cabins_seen_by(id),
            valley: self.valley_view(id),
        })
    }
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
