use super::{BOOT, BootStage, stage::Stop};
use crate::switches::{MOD, WORLD, values::parse_version};
use runtime::{
    Process, cite,
    switch::{About, Hidden, Kind, Phrase, Switch, Words},
};

/// The game is newer than the image's mod, so SMAPI skips the mod and the API port stays closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameUpdate {
    pub(crate) version: String,
}

impl GameUpdate {
    /// Steam has delivered this version, such as `1.7.0`.
    pub fn new(version: impl Into<String>) -> Self {
        Self { version: version.into() }
    }

    pub(super) fn stop(process: &Process) -> Stop {
        let time = process.clock().wall().strftime("%H:%M:%S");
        let says = format!(
            "[{time} ERROR SMAPI] Broken code in JunimoServer.dll: reference to \
             StardewValley.WorldMaps.WorldMapManager.GetPositionData (no such method)."
        );
        Stop { stage: BootStage::Mods, says: Some(says) }
    }
}

impl Switch for GameUpdate {
    const ABOUT: About = About {
        name: "game-update",
        default: "off",
        group: BOOT,
        kind: Kind::Text,
        effect: "Steam has delivered this version of the game, which the server's mod does not \
                 fit. SMAPI skips the mod, so the game runs and the API port stays closed. \
                 Changing the switch restarts the server.",
        cites: cite!("fault.game-newer-than-mod"),
    };
    const EXAMPLES: &[&str] = &["1.7.0"];
    const RESTARTS: bool = true;

    fn parse(words: &mut Words) -> Result<Self, String> {
        parse_version(words.head()).map(Self::new)
    }

    fn print(&self) -> Phrase {
        Phrase::new(&self.version)
    }

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Group(MOD), Hidden::Group(WORLD)]
    }
}
