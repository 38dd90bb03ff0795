use super::WEBSOCKET;
use crate::{server::Server, ws_faults::Incident};
use runtime::{
    cite,
    switch::{About, Holds, Kind, Switch},
};

/// The open WebSockets end once, without a close frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WsDrop;

impl Switch for WsDrop {
    const ABOUT: About = About {
        name: "ws-drop",
        default: "off",
        group: WEBSOCKET,
        kind: Kind::Cause,
        effect: "The open WebSockets end without a close frame, which clients report as 1006. It \
                 acts once, and is then off.",
        cites: cite!("wire.websocket"),
    };
    const HOLDS: Holds = Holds::Nothing;
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(server: &Server, fault: Option<&WsDrop>) {
    if fault.is_some() {
        server.ws_faults.cause(Incident::Drop(WsDrop::ABOUT.cites));
    }
}
