//! How rules speak to the outside: log lines, diagnostics, chat and link messages.

use observations::Cites;

use crate::link::{ChatKind, ChatLine, FromServer};
use crate::{ConnectionId, Event, Farm, FarmerId, Level, Seat};

/// Hides a name or code in a log line, as the mod does.
pub fn mask(value: &str) -> String {
    let mut letters = value.chars();
    match (letters.next(), letters.next_back(), letters.next()) {
        (None, ..) => String::new(),
        (Some(first), Some(last), Some(_)) => format!("{first}***{last}"),
        _ => "***".to_owned(),
    }
}

impl Farm {
    pub(crate) fn cite(&mut self, cites: Cites) {
        if !self.outbox.cites.contains(&cites) {
            self.outbox.cites.push(cites);
        }
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.outbox.events.push(event);
    }

    pub(crate) fn log(&mut self, level: Level, cites: Cites, text: impl Into<String>) {
        self.cite(cites);
        self.emit(Event::Log { level, text: text.into(), cites });
    }

    pub(crate) fn diagnostic(&mut self, name: &'static str, data: serde_json::Value) {
        if self.config.test_mode {
            self.emit(Event::Diagnostic { name, data });
        }
    }

    pub(crate) fn send(&mut self, connection: ConnectionId, message: FromServer) {
        self.emit(Event::Send { connection, message });
    }

    /// A private message from the host.
    pub(crate) fn whisper(&mut self, to: FarmerId, text: impl Into<String>) {
        let text = text.into();
        match self.player(to).map(|player| player.seat) {
            Some(Seat::Link(connection)) => {
                let line = ChatLine { kind: ChatKind::Private, from: self.host_name(), text };
                self.send(connection, FromServer::Chat(line));
            }
            Some(_) => self.outbox.events.push(Event::Whisper { to: self.name_of(to), text }),
            None => {}
        }
    }

    /// A public message from the host. Players see it; `/ws` does not.
    pub(crate) fn announce(&mut self, text: impl Into<String>) {
        self.show_to_all(&ChatLine {
            kind: ChatKind::Public,
            from: self.host_name(),
            text: text.into(),
        });
    }

    /// Puts a line in every player's chat box.
    pub(crate) fn show_to_all(&mut self, line: &ChatLine) {
        for player in &self.players {
            if let Seat::Link(connection) = player.seat {
                let message = FromServer::Chat(line.clone());
                self.outbox.events.push(Event::Send { connection, message });
            }
        }
    }

    /// Empty for a farmer who is unknown or has no character yet.
    pub fn name_of(&self, id: FarmerId) -> String {
        self.farmer(id).map(|farmer| farmer.name.clone()).unwrap_or_default()
    }

    fn host_name(&self) -> String {
        self.world.as_ref().map(|world| world.host.name.clone()).unwrap_or_default()
    }
}
