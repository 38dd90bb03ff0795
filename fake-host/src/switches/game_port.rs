//! The game's UDP ports are not published.

use crate::{machine::Machine, project::GamePort};
use fake_kit::{Error, PortRole, Service, Switch, cite};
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
    for guest in machine.guests_of(Service::Server) {
        let doorman = (mapping != GamePort::Udp).then(|| machine.insiders.doorman());
        guest.container.guard_port(PortRole::Game, doorman);
    }
    Ok(())
}
