use super::WEBSOCKET;
use crate::{frames, server::Server, ws_faults::Incident};
use bytes::Bytes;
use runtime::{
    cite,
    switch::{About, Holds, Kind, Switch},
};

/// The open WebSockets get one bad frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WsMalformed {
    /// Its opcode is reserved, so a client's library fails the connection with 1002.
    Frame,
    /// Its text is not UTF-8, so a client's library fails the connection with 1007.
    Utf8,
    /// Its JSON breaks off. It reaches the client's own code.
    Json,
}

impl Switch for WsMalformed {
    const ABOUT: About = About {
        name: "ws-malformed",
        default: "off",
        group: WEBSOCKET,
        kind: Kind::Symptom,
        effect: "The open WebSockets get one frame with a reserved opcode (`on`), text that is \
                 not UTF-8 (`utf8`), or JSON that breaks off (`json`). The switch acts once, and \
                 is then off.",
        cites: cite!("wire.websocket"),
    };
    const HOLDS: Holds = Holds::Nothing;
    const CHOICES: &[(&str, Self)] =
        &[("on", Self::Frame), ("utf8", Self::Utf8), ("json", Self::Json)];
}

pub(super) fn seam(server: &Server, fault: Option<&WsMalformed>) {
    let Some(fault) = fault else { return };
    server.ws_faults.cause(Incident::Malformed(match fault {
        // Final, opcode 3, and no payload.
        WsMalformed::Frame => Bytes::from_static(&[0x83, 0]),
        WsMalformed::Utf8 => frames::as_written(&b"{\"type\":\"\xff\"}"[..]),
        WsMalformed::Json => frames::as_written(r#"{"type":"chat","payload":{"playerName":"#),
    }));
}
