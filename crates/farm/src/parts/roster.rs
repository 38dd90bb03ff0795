//! Who is connected: callers who are picking a farmhand, and players.

use serde::Serialize;

use crate::link::{ConnectionId, Transport, View};
use crate::world::FarmerId;

const RESERVATION_MS: u64 = 30_000;

#[derive(Clone, Debug, Default)]
pub struct Roster {
    callers: Vec<Caller>,
    players: Vec<Player>,
    bots_wanted: u32,
    revision: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Caller {
    pub connection: ConnectionId,
    pub transport: Transport,
    /// The farmhand list is still to be sent.
    pub waiting: bool,
    /// The free slot that is kept for this caller, and since when.
    pub reserved: Option<(FarmerId, u64)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Player {
    pub id: FarmerId,
    pub seat: Seat,
    pub transport: Transport,
    pub joined_at_ms: u64,
    pub in_bed: bool,
    /// False while the player waits in the password lobby.
    pub authenticated: bool,
    #[serde(skip)]
    last_view: Option<Box<View>>,
}

/// Who controls an online farmhand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Link(ConnectionId),
    /// `fakectl player`.
    Scripted,
    Bot {
        acts_at_ms: u64,
    },
}

impl Roster {
    /// Connections that are still picking a farmhand.
    pub fn callers(&self) -> &[Caller] {
        &self.callers
    }

    /// Who is online, in the order of joining. The host is not among them.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn bots_wanted(&self) -> u32 {
        self.bots_wanted
    }

    /// Grows when somebody comes, goes, logs in or is offered a slot. It is no part of the state's hash.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn player(&self, id: FarmerId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    /// The farmhand that this connection plays.
    pub(crate) fn player_on(&self, connection: ConnectionId) -> Option<FarmerId> {
        let player = self.players.iter().find(|player| player.seat == Seat::Link(connection))?;
        Some(player.id)
    }

    pub(crate) fn caller(&self, connection: ConnectionId) -> Option<&Caller> {
        self.callers.iter().find(|caller| caller.connection == connection)
    }

    pub(crate) fn waits_in_lobby(&self, id: FarmerId) -> bool {
        self.player(id).is_some_and(|player| !player.authenticated)
    }

    /// Each bot's farmhand, and when it acts next.
    pub(crate) fn bots(&self) -> impl Iterator<Item = (FarmerId, u64)> {
        self.players.iter().filter_map(|player| match player.seat {
            Seat::Bot { acts_at_ms } => Some((player.id, acts_at_ms)),
            Seat::Link(_) | Seat::Scripted => None,
        })
    }

    /// The free slots that are being kept for callers.
    pub(crate) fn reserved_slots(&self, now_ms: u64) -> impl Iterator<Item = FarmerId> {
        let reservations = self.callers.iter().filter_map(|caller| caller.reserved);
        reservations.filter(move |(_, since)| now_ms - since <= RESERVATION_MS).map(|(id, _)| id)
    }

    pub(crate) fn add_caller(&mut self, connection: ConnectionId, transport: Transport) {
        self.callers.push(Caller { connection, transport, waiting: true, reserved: None });
    }

    /// The caller has been sent the farmhand list, with this free slot in it.
    pub(crate) fn offer(&mut self, connection: ConnectionId, slot: Option<FarmerId>, now_ms: u64) {
        if let Some(caller) = self.callers.iter_mut().find(|it| it.connection == connection) {
            self.revision += 1;
            caller.waiting = false;
            caller.reserved = slot.map(|id| (id, now_ms));
        }
    }

    pub(crate) fn remove_caller(&mut self, connection: ConnectionId) {
        self.callers.retain(|caller| caller.connection != connection);
    }

    pub(crate) fn take_callers(&mut self) -> Vec<Caller> {
        std::mem::take(&mut self.callers)
    }

    pub(crate) fn add_player(
        &mut self,
        id: FarmerId,
        seat: Seat,
        transport: Transport,
        now_ms: u64,
    ) {
        self.revision += 1;
        self.players.push(Player {
            id,
            seat,
            transport,
            joined_at_ms: now_ms,
            in_bed: false,
            authenticated: true,
            last_view: None,
        });
    }

    pub(crate) fn remove_player(&mut self, id: FarmerId) {
        self.revision += 1;
        self.players.retain(|player| player.id != id);
    }

    pub(crate) fn set_authenticated(&mut self, id: FarmerId, authenticated: bool) {
        self.revision += 1;
        if let Some(player) = self.player_mut(id) {
            player.authenticated = authenticated;
        }
    }

    /// The lobby has no bed.
    pub(crate) fn go_to_bed(&mut self, id: FarmerId) {
        if let Some(player) = self.player_mut(id) {
            player.in_bed = player.authenticated;
        }
    }

    pub(crate) fn get_up(&mut self, id: FarmerId) {
        if let Some(player) = self.player_mut(id) {
            player.in_bed = false;
        }
    }

    pub(crate) fn wake_everybody(&mut self) {
        for player in &mut self.players {
            player.in_bed = false;
        }
    }

    pub(crate) fn want_bots(&mut self, count: u32) {
        self.bots_wanted = count;
    }

    pub(crate) fn reseat(&mut self, id: FarmerId, seat: Seat) {
        if let Some(player) = self.player_mut(id) {
            player.seat = seat;
        }
    }

    /// Remembers what the player's game is shown. Gives the view back if it is news.
    pub(crate) fn show(&mut self, connection: ConnectionId, view: View) -> Option<Box<View>> {
        let player = self.players.iter_mut().find(|it| it.seat == Seat::Link(connection))?;
        if player.last_view.as_deref() == Some(&view) {
            return None;
        }
        player.last_view = Some(Box::new(view));
        player.last_view.clone()
    }

    fn player_mut(&mut self, id: FarmerId) -> Option<&mut Player> {
        self.players.iter_mut().find(|player| player.id == id)
    }
}
