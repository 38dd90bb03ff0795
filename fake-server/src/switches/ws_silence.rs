use super::WEBSOCKET;
use crate::server::Server;
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Switch},
};

/// WebSockets stay open, and nothing passes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WsSilence;

impl Switch for WsSilence {
    const ABOUT: About = About {
        name: "ws-silence",
        default: "off",
        group: WEBSOCKET,
        kind: Kind::Cause,
        effect: "WebSockets open and stay open, but no frame passes either way, not even a pong. \
                 `off` lets the waiting frames through.",
        cites: cite!("wire.websocket"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Switch("ws-delay")]
    }
}

pub(super) fn seam(server: &Server, fault: Option<&WsSilence>) {
    server.ws_faults.way.send_modify(|way| way.is_silent = fault.is_some());
}
