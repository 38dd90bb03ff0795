use super::{BOOT, BootStage, stage::Stop};
use crate::switches::{MOD, WORLD};
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Phrase, Switch, Words},
};

/// Each boot fails, and the container is restarted ever more slowly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootCrash(Stop);

impl BootCrash {
    /// It exits at this stage.
    pub fn at(stage: BootStage) -> Self {
        Self(Stop { stage, says: None })
    }

    /// The log's last line.
    #[must_use]
    pub fn say(self, line: impl Into<String>) -> Self {
        Self(Stop { says: Some(line.into()), ..self.0 })
    }

    pub(super) fn stop(self) -> Stop {
        let Stop { stage, says } = self.0;
        let usual = match stage {
            BootStage::SmapiInstall => "curl: (28) Failed to connect to github.com port 443",
            _ => "Process terminated.",
        };
        Stop { stage, says: says.or_else(|| Some(usual.into())) }
    }
}

impl Switch for BootCrash {
    const ABOUT: About = About {
        name: "boot-crash",
        default: "off",
        group: BOOT,
        kind: Kind::Text,
        effect: "Each boot exits at the given stage (`time-sync`, `smapi-install`, `game` or \
                 `mods`), and the container is restarted ever more slowly. At `smapi-install`, \
                 the cause is that GitHub cannot be reached. `say:TEXT`, alone or after a stage, \
                 sets the log's last line. Changing the switch restarts the server.",
        cites: cite!("fault.failing-boot", "fault.failing-boot-words"),
    };
    const EXAMPLES: &[&str] = &["smapi-install", "game", "mods say:Segmentation fault"];
    const RESTARTS: bool = true;

    fn parse(words: &mut Words) -> Result<Self, String> {
        Stop::parse(words).map(Self)
    }

    fn print(&self) -> Phrase {
        self.0.print()
    }

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Group(MOD), Hidden::Group(WORLD)]
    }
}
