use super::{
    WORLD, inflict,
    output::{self, Entry, When},
};
use crate::server::Server;
use farm::{Fault, Level};
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::sync::Arc;

const USUAL_REASON: &str = "Auto-pause held off: warp to Farm pending";

/// The farm does not pause when nobody is online.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunawayClock {
    say: Option<String>,
}

impl RunawayClock {
    /// The log blames a pending warp.
    pub fn new() -> Self {
        Self::default()
    }

    /// The reason that the log gives.
    #[must_use]
    pub fn say(mut self, say: impl Into<String>) -> Self {
        self.say = Some(say.into());
        self
    }
}

impl Switch for RunawayClock {
    const ABOUT: About = About {
        name: "runaway-clock",
        default: "off",
        group: WORLD,
        kind: Kind::Symptom,
        effect: "The farm does not pause when nobody is online. Its days pass and are saved like \
                 any others, so `off` does not bring them back. `say:TEXT` sets the reason that \
                 the log gives.",
        cites: cite!("fault.runaway-clock"),
    };
    const EXAMPLES: &[&str] = &["on"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        words.expect_on()?;
        Ok(Self { say: words.say() })
    }

    fn print(&self) -> Phrase {
        Phrase::new("on").saying(self.say.as_deref())
    }
}

pub(super) fn seam(server: &Arc<Server>, fault: Option<&RunawayClock>) {
    inflict(server, Fault::RunawayClock(fault.is_some()));
    if let Some(RunawayClock { say }) = fault {
        let entry = Entry::of_the_mod(Level::Info, say.as_deref().unwrap_or(USUAL_REASON));
        output::print(server, &RunawayClock::ABOUT, When::Once, vec![entry]);
    }
}
