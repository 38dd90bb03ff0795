use super::WIRE;
use crate::{
    Container, cite,
    switch::{About, Hidden, Kind, Switch},
};

/// The service's ports refuse new connections.
///
/// It has no route, count or chance: the kernel refuses a caller before anything of the request is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refuse;

impl Switch for Refuse {
    const ABOUT: About = About {
        name: "refuse",
        default: "off",
        group: WIRE,
        kind: Kind::Cause,
        effect: "The service's ports refuse new connections, and its open HTTP connections and WebSockets close.",
        cites: cite!("wire.broken"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Group(WIRE)]
    }
}

pub(super) fn seam(container: &Container, fault: Option<&Refuse>) {
    container.refusing.send_replace(fault.is_some());
    std::mem::take(&mut *container.connections.lock()).end();
}
