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

/// The connection closes without a byte of answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmptyReply {
    limits: Limits,
}

impl EmptyReply {
    /// For every request.
    pub fn new() -> Self {
        Self::default()
    }
}

limited!(EmptyReply);

impl Switch for EmptyReply {
    const ABOUT: About = About {
        name: "empty-reply",
        default: "off",
        group: WIRE,
        kind: Kind::Cause,
        effect: "The connection closes without a byte of answer. The service never sees the \
                 request.",
        cites: cite!("wire.empty-reply"),
    };
    const HOLDS: Holds = Holds::Rules;
    const EXAMPLES: &[&str] = &["on", "on route=/health count=3"];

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
        &[Hidden::Switch("http-status"), Hidden::Switch("cut-reply"), Hidden::Switch("bandwidth")]
    }
}

impl WireFault for EmptyReply {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn apply(&self, request: &mut RequestFault, _: &mut Rng) {
        request.ending = Some(Ending::Empty);
    }
}
