//! What the host and the game say in chat.

use observations::cite;

use crate::link::{ChatKind, ChatLine, FromServer};
use crate::outcome::Event;
use crate::parts::Seat;
use crate::state::Farm;
use crate::world::FarmerId;

/// A private message from the host.
pub(crate) fn whisper(farm: &mut Farm, to: FarmerId, text: impl Into<String>) {
    let text = text.into();
    match farm.player(to).map(|player| player.seat) {
        Some(Seat::Link(connection)) => {
            let line = ChatLine { kind: ChatKind::Private, from: host_name(farm), text };
            farm.outbox.send(connection, FromServer::Chat(line));
        }
        Some(_) => farm.outbox.emit(Event::Whisper { to: farm.name_of(to), text }),
        None => {}
    }
}

/// A public message from the host. Players see it; `/ws` does not.
pub(crate) fn announce(farm: &mut Farm, text: impl Into<String>) {
    show_to_all(
        farm,
        &ChatLine { kind: ChatKind::Public, from: host_name(farm), text: text.into() },
    );
}

/// Puts a line in every player's chat box.
pub(crate) fn show_to_all(farm: &mut Farm, line: &ChatLine) {
    for player in farm.roster.players() {
        if let Seat::Link(connection) = player.seat {
            farm.outbox.send(connection, FromServer::Chat(line.clone()));
        }
    }
}

fn host_name(farm: &Farm) -> String {
    farm.world.as_ref().map(|world| world.host.name.clone()).unwrap_or_default()
}

/// The game's own line about a player who comes or goes.
pub(crate) fn notice(farm: &mut Farm, id: FarmerId, what: &str) {
    if farm.roster.players().iter().any(|player| matches!(player.seat, Seat::Link(_))) {
        farm.cite(cite!("farmhands.join-notices"));
    }
    let text = format!("{} ({id}) {what}", farm.name_of(id));
    show_to_all(farm, &ChatLine { kind: ChatKind::Notice, from: String::new(), text });
}
