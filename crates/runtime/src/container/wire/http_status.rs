pub(super) use super::armed::seam;
use super::{
    WIRE,
    armed::{Ending, RequestFault, WireFault},
    limits::{Limits, limited},
};
use crate::{
    cite,
    switch::{About, Holds, Kind, Phrase, Switch, Words},
};
use fastrand::Rng;
use hyper::StatusCode;

/// The request gets a status and an HTML page, as from a proxy.
#[derive(Clone, Debug, PartialEq)]
pub struct HttpStatus {
    status: u16,
    limits: Limits,
}

impl HttpStatus {
    /// From 200 to 599.
    pub fn new(status: u16) -> Self {
        Self { status, limits: Limits::default() }
    }
}

limited!(HttpStatus);

impl Switch for HttpStatus {
    const ABOUT: About = About {
        name: "http-status",
        default: "off",
        group: WIRE,
        kind: Kind::Symptom,
        effect: "The request gets this status and an HTML page, as from a proxy. The service \
                 never sees it.",
        cites: cite!("wire.chosen-status"),
    };
    const HOLDS: Holds = Holds::Rules;
    const EXAMPLES: &[&str] = &["502", "503 route=/status count=2", "500 chance=0.1"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let status = words.head().parse().ok().filter(|status| (200..600).contains(status));
        let status = status.ok_or("expected a status from 200 to 599")?;
        Ok(Self { status, limits: Limits::parse(words)? })
    }

    fn print(&self) -> Phrase {
        self.limits.print(Phrase::new(self.status))
    }
}

impl WireFault for HttpStatus {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn apply(&self, request: &mut RequestFault, _: &mut Rng) {
        request.ending = StatusCode::from_u16(self.status).ok().map(Ending::Status);
    }
}
