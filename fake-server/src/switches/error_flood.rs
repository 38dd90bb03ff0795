use super::{
    MOD,
    output::{self, Entry, When},
};
use crate::server::Server;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::{sync::Arc, time::Duration};

const FRAMES_A_SECOND: u32 = 60;
const AUDIO_CUE_ERROR: &str = "An error occurred in the base update loop: \
System.NullReferenceException: Object reference not set to an instance of an object.
   at StardewValley.Audio.LoopingCueManager.Update(GameLocation currentLocation)";

/// The game logs one error, over and over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ErrorFlood {
    rate: Option<u32>,
    every: Option<Duration>,
    say: Option<String>,
}

impl ErrorFlood {
    /// An audio cue's error, on every frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// This many times a second, from 1 to 60.
    #[must_use]
    pub fn rate(mut self, rate: u32) -> Self {
        self.rate = Some(rate);
        self
    }

    /// In place of a rate, once in this long: a second or more.
    #[must_use]
    pub fn every(mut self, every: Duration) -> Self {
        self.every = Some(every);
        self
    }

    /// Your own error.
    #[must_use]
    pub fn say(mut self, say: impl Into<String>) -> Self {
        self.say = Some(say.into());
        self
    }
}

impl Switch for ErrorFlood {
    const ABOUT: About = About {
        name: "error-flood",
        default: "off",
        group: MOD,
        kind: Kind::Text,
        effect: "The game logs the same error again and again while the process stays up. `rate=` \
                 sets how many times a second (60 by default), or `every=` sets the time between \
                 two. The error is an audio cue's NullReferenceException, or your own `say:TEXT`.",
        cites: cite!("fault.error-flood", "fault.error-flood-text"),
    };
    const EXAMPLES: &[&str] = &["on", "on every=7s", "on rate=20 say:System.OutOfMemoryException"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        words.expect_on()?;
        let (rate, every) = (words.number("rate")?, words.duration("every")?);
        match (rate, every.map(|period| period.as_secs())) {
            (None | Some(1..=FRAMES_A_SECOND), None) | (None, Some(1..)) => {
                Ok(Self { rate, every, say: words.say() })
            }
            _ => Err(format!("give rate=1 to {FRAMES_A_SECOND}, or every=1s or more")),
        }
    }

    fn print(&self) -> Phrase {
        Phrase::new("on")
            .with("rate", self.rate)
            .with_time("every", self.every)
            .saying(self.say.as_deref())
    }
}

pub(super) fn seam(server: &Arc<Server>, fault: Option<&ErrorFlood>) {
    let Some(ErrorFlood { rate, every, say }) = fault else { return };
    let when = every.map_or(When::TimesASecond(rate.unwrap_or(FRAMES_A_SECOND)), When::Every);
    let entry = Entry::error("game", say.as_deref().unwrap_or(AUDIO_CUE_ERROR));
    output::print(server, &ErrorFlood::ABOUT, when, vec![entry]);
}
