use super::{BOOT, BootStage, stage::Stop};
use crate::switches::{MOD, WORLD};
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Phrase, Switch, Words},
};

/// Each boot stops, with the container running and the API port closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootHang(Stop);

impl BootHang {
    /// It stops at this stage.
    pub fn at(stage: BootStage) -> Self {
        Self(Stop { stage, says: None })
    }

    /// SMAPI waits for a key after a crash.
    pub fn crash_prompt() -> Self {
        Self::at(BootStage::Game)
            .say("Press any key to delete the crash data and continue playing.")
    }

    /// The log's last line.
    #[must_use]
    pub fn say(self, line: impl Into<String>) -> Self {
        Self(Stop { says: Some(line.into()), ..self.0 })
    }

    pub(super) fn stop(self) -> Stop {
        self.0
    }
}

impl Switch for BootHang {
    const ABOUT: About = About {
        name: "boot-hang",
        default: "off",
        group: BOOT,
        kind: Kind::Text,
        effect: "Each boot stops at the given stage, with the container running and the API port \
                 closed. With `crash-prompt`, SMAPI waits for a key after a crash. `say:TEXT`, \
                 alone or after a stage, sets the log's last line. Changing the switch restarts \
                 the server.",
        cites: cite!("fault.hung-boot"),
    };
    const EXAMPLES: &[&str] =
        &["crash-prompt", "time-sync", "smapi-install", "game", "mods", "say:Go on? [y/n]"];
    const RESTARTS: bool = true;

    fn parse(words: &mut Words) -> Result<Self, String> {
        if words.is("crash-prompt") {
            return Ok(Self::crash_prompt());
        }
        Stop::parse(words).map(Self)
    }

    fn print(&self) -> Phrase {
        if *self == Self::crash_prompt() { Phrase::new("crash-prompt") } else { self.0.print() }
    }

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Group(MOD), Hidden::Group(WORLD), Hidden::Switch("game-update")]
    }
}
