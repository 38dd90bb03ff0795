use super::WEBSOCKET;
use crate::server::Server;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

const MAX_DELAY: Duration = Duration::from_secs(3600);

/// Each frame from the server arrives late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WsDelay(Duration);

impl WsDelay {
    /// Up to an hour, in real time.
    pub fn new(delay: Duration) -> Self {
        Self(delay)
    }
}

impl Switch for WsDelay {
    const ABOUT: About = About {
        name: "ws-delay",
        default: "off",
        group: WEBSOCKET,
        kind: Kind::Cause,
        effect: "Each WebSocket frame from the server arrives this much later in real time, and \
                 in order. `off` lets the waiting frames through.",
        cites: cite!("wire.websocket"),
    };
    const EXAMPLES: &[&str] = &["200ms", "2s"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let delay = words.head_as_duration()?;
        if delay > MAX_DELAY { Err("the most is 1h".into()) } else { Ok(Self(delay)) }
    }

    fn print(&self) -> Phrase {
        Phrase::new(Phrase::time(self.0))
    }
}

pub(super) fn seam(server: &Server, fault: Option<&WsDelay>) {
    server.ws_faults.way.send_modify(|way| way.delay = fault.map(|it| it.0).unwrap_or_default());
}
