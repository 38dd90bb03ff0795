use super::COMPOSE;
use crate::{machine::Machine, project::GamePort as Mapping};
use runtime::{
    PortRole, Service, cite,
    switch::{About, Kind, Switch},
};

/// The game's UDP ports are not published, so nobody can join by address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GamePort {
    /// They are published for TCP.
    Tcp,
    /// There is no mapping.
    Unpublished,
}

impl Switch for GamePort {
    const ABOUT: About = About {
        name: "game-port",
        default: "udp",
        group: COMPOSE,
        kind: Kind::Cause,
        effect: "Sets how ports 24642 and 27015 are published. With any value but `udp`, nobody \
                 can join by address, while HTTP stays healthy.",
        cites: cite!("host.game-port-mapping"),
    };
    const CHOICES: &[(&str, Self)] = &[("tcp", Self::Tcp), ("unpublished", Self::Unpublished)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&GamePort>) {
    machine.setup.lock().game_port = match fault {
        None => Mapping::Udp,
        Some(GamePort::Tcp) => Mapping::Tcp,
        Some(GamePort::Unpublished) => Mapping::Unpublished,
    };
    for slot in machine.slots_of(Service::Server) {
        let accept_filter = fault.map(|_| machine.internal_callers.accept_filter());
        slot.fake.set_accept_filter(PortRole::Game, accept_filter);
    }
}
