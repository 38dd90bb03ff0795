//! The stages of a boot, and how one ends at a stage.

use runtime::switch::{Phrase, Words};

/// A step of the server's boot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BootStage {
    /// The start script sets the system's time.
    TimeSync,
    /// It installs SMAPI.
    SmapiInstall,
    /// SMAPI starts the game.
    Game,
    /// SMAPI loads the mods.
    Mods,
}

impl BootStage {
    pub(super) const ALL: [Self; 4] = [Self::TimeSync, Self::SmapiInstall, Self::Game, Self::Mods];

    pub(super) fn name(self) -> &'static str {
        ["time-sync", "smapi-install", "game", "mods"][self as usize]
    }

    pub(super) fn parse(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|stage| stage.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("the stages are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// Where a boot ends, and its last words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stop {
    pub stage: BootStage,
    pub says: Option<String>,
}

impl Stop {
    /// Reads `STAGE say:TEXT`, where `on` is the game's start.
    pub fn parse(words: &mut Words) -> Result<Self, String> {
        let stage = if words.is("on") { BootStage::Game } else { BootStage::parse(words.head())? };
        Ok(Self { stage, says: words.say() })
    }

    pub fn print(&self) -> Phrase {
        Phrase::new(self.stage.name()).saying(self.says.as_deref())
    }
}
