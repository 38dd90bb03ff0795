//! The game is newer than the image's mod.

use super::{Stage, Stop};
use crate::switches::value::version;
use runtime::{Process, Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "game-update",
    values: &["off", "1.7.0"],
    default: "off",
    parser: Some(|value| version(value).map(drop)),
    effect: "Steam has delivered this version of the game, which the server's mod does not fit. SMAPI skips \
             the mod, so the game runs and the API port stays closed. A flip restarts the server.",
    cites: cite!("fault.game-newer-than-mod"),
};

/// The game's version, if it is a newer one.
pub fn delivered(process: &Process) -> Option<String> {
    version(&process.container().switch_value(&SWITCH)).ok().map(Into::into)
}

pub(super) fn stop(process: &Process) -> Option<Stop> {
    delivered(process)?;
    let time = process.clock().wall().strftime("%H:%M:%S");
    let says = format!(
        "[{time} ERROR SMAPI] Broken code in JunimoServer.dll: reference to \
         StardewValley.WorldMaps.WorldMapManager.GetPositionData (no such method)."
    );
    Some(Stop { stage: Stage::Mods, says: Some(says) })
}
