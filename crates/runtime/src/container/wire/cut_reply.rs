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

const HALF: u8 = 50;

/// The request takes effect, but the connection closes in the middle of the answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CutReply {
    percent: Option<u8>,
    limits: Limits,
}

impl CutReply {
    /// For every request, after half of the body.
    pub fn new() -> Self {
        Self::default()
    }

    /// The share of the body that arrives, from 0 to 99.
    #[must_use]
    pub fn percent(mut self, percent: u8) -> Self {
        self.percent = Some(percent);
        self
    }
}

limited!(CutReply);

impl Switch for CutReply {
    const ABOUT: About = About {
        name: "cut-reply",
        default: "off",
        group: WIRE,
        kind: Kind::Cause,
        effect: "The request takes effect, but the connection closes partway through the answer's \
                 body. `percent=` sets how much of it is sent, 50 by default.",
        cites: cite!("wire.broken"),
    };
    const HOLDS: Holds = Holds::Rules;
    const EXAMPLES: &[&str] = &["on", "on percent=90 count=1"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        words.expect_on()?;
        let percent = words.number("percent")?;
        if percent >= Some(100) {
            return Err("percent is between 0 and 99".into());
        }
        Ok(Self { percent, limits: Limits::parse(words)? })
    }

    fn print(&self) -> Phrase {
        self.limits.print(Phrase::new("on").with("percent", self.percent))
    }
}

impl WireFault for CutReply {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn apply(&self, request: &mut RequestFault, _: &mut Rng) {
        request.ending = Some(Ending::Cut(self.percent.unwrap_or(HALF).into()));
    }
}
