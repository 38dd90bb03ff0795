use super::{BOOT, BootStage};
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

/// A small host boots slowly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlowBoot {
    takes: Duration,
    stage: Option<BootStage>,
}

impl SlowBoot {
    /// Each boot takes this long on the fake's clock, spread over its stages.
    pub fn new(takes: Duration) -> Self {
        Self { takes, stage: None }
    }

    /// All of the time passes at this stage.
    #[must_use]
    pub fn stage(mut self, stage: BootStage) -> Self {
        self.stage = Some(stage);
        self
    }

    pub(super) fn delay_at(self, stage: BootStage) -> Duration {
        match self.stage {
            None => self.takes / BootStage::ALL.len() as u32,
            Some(only) if only == stage => self.takes,
            Some(_) => Duration::ZERO,
        }
    }
}

impl Switch for SlowBoot {
    const ABOUT: About = About {
        name: "slow-boot",
        default: "off",
        group: BOOT,
        kind: Kind::Cause,
        effect: "Each boot takes this long before the API opens. The time is spread over the \
                 stages, unless `stage=` names one (`time-sync`, `smapi-install`, `game` or \
                 `mods`). Changing the switch restarts the server.",
        cites: cite!("fault.slow-boot"),
    };
    const EXAMPLES: &[&str] = &["6m", "90s stage=smapi-install"];
    const RESTARTS: bool = true;

    fn parse(words: &mut Words) -> Result<Self, String> {
        let takes = words.head_as_duration()?;
        Ok(Self { takes, stage: words.text("stage").map(BootStage::parse).transpose()? })
    }

    fn print(&self) -> Phrase {
        Phrase::new(Phrase::time(self.takes)).with("stage", self.stage.map(BootStage::name))
    }
}
