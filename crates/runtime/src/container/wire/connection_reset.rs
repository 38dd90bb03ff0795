pub(super) use super::armed::seam;
use super::{
    WIRE,
    armed::{Ending, RequestFault, WireFault},
    limits::{Limits, limited},
};
use crate::{
    cite,
    switch::{About, Hidden, Holds, Kind, Phrase, Switch, Words},
};
use fastrand::Rng;

/// The connection is reset once the request has arrived.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConnectionReset {
    limits: Limits,
}

impl ConnectionReset {
    /// For every request.
    pub fn new() -> Self {
        Self::default()
    }
}

limited!(ConnectionReset);

impl Switch for ConnectionReset {
    const ABOUT: About = About {
        name: "connection-reset",
        default: "off",
        group: WIRE,
        kind: Kind::Cause,
        effect: "The connection is reset once the request has arrived. The service never sees it.",
        cites: cite!("wire.broken"),
    };
    const HOLDS: Holds = Holds::Rules;
    const EXAMPLES: &[&str] = &["on", "on chance=0.2"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        words.expect_on()?;
        Ok(Self { limits: Limits::parse(words)? })
    }

    fn print(&self) -> Phrase {
        self.limits.print(Phrase::new("on"))
    }

    fn hides(&self) -> &'static [Hidden] {
        if !self.limits.spare_no_request() {
            return &[];
        }
        &[
            Hidden::Switch("empty-reply"),
            Hidden::Switch("http-status"),
            Hidden::Switch("cut-reply"),
            Hidden::Switch("bandwidth"),
        ]
    }
}

impl WireFault for ConnectionReset {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn apply(&self, request: &mut RequestFault, _: &mut Rng) {
        request.ending = Some(Ending::Reset);
    }
}
