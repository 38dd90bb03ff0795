//! What the command under way has produced so far.

use std::sync::Arc;

use observations::Cites;

use crate::link::{ConnectionId, FromServer};
use crate::outcome::{Answer, Event, Level, Outcome, Refusal};
use crate::world::World;

#[derive(Clone, Debug, Default)]
pub(crate) struct Outbox {
    events: Vec<Event>,
    cites: Vec<Cites>,
}

impl Outbox {
    pub fn cite(&mut self, cites: Cites) {
        if !self.cites.contains(&cites) {
            self.cites.push(cites);
        }
    }

    pub fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn log(&mut self, level: Level, cites: Cites, text: impl Into<String>) {
        self.cite(cites);
        self.emit(Event::Log { level, text: text.into(), cites });
    }

    pub fn send(&mut self, connection: ConnectionId, message: FromServer) {
        self.emit(Event::Send { connection, message });
    }

    /// Of several nights in one command, only the last is written.
    pub fn save(&mut self, name: String, world: Arc<World>, mut by_game: bool) {
        let is_earlier =
            |event: &Event| matches!(event, Event::Save { name: of, .. } if *of == name);
        if let Some(earlier) = self.events.iter().rposition(is_earlier) {
            by_game |= matches!(self.events.remove(earlier), Event::Save { by_game: true, .. });
        }
        self.emit(Event::Save { name, world, by_game });
    }

    pub fn disconnects(&self, connection: ConnectionId) -> bool {
        self.events.iter().any(|event| {
            matches!(event, Event::Send { connection: to, message: FromServer::Disconnected { .. } }
                if *to == connection)
        })
    }

    /// How many events there are.
    pub fn position(&self) -> usize {
        self.events.len()
    }

    /// Takes back the events since that position.
    pub fn split_off(&mut self, position: usize) -> Vec<Event> {
        self.events.split_off(position)
    }

    /// Ends the command, and leaves the outbox empty.
    pub fn finish(&mut self, result: Result<Answer, Refusal>) -> Outcome {
        let Self { events, cites } = std::mem::take(self);
        Outcome { result, events, cites }
    }
}
