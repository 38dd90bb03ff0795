//! The game's UDP ports are not published.

use crate::{machine::Machine, project::GamePort};
use runtime::{Error, PortRole, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "game-port",
    values: &["udp", "tcp", "unpublished"],
    default: "udp",
    parser: None,
    effect: "How ports 24642 and 27015 are published. Unless it is udp, HTTP stays healthy and \
             nobody can join by address.",
    cites: cite!("host.game-port-mapping"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    let mapping = match value {
        "tcp" => GamePort::Tcp,
        "unpublished" => GamePort::Unpublished,
        _ => GamePort::Udp,
    };
    machine.setup.lock().game_port = mapping;
    for container in machine.containers_of(Service::Server) {
        let accept_filter =
            (mapping != GamePort::Udp).then(|| machine.internal_callers.accept_filter());
        container.fake.set_accept_filter(PortRole::Game, accept_filter);
    }
    Ok(())
}
