//! The game is newer than the image's mod.

use super::{Stage, Stop};
use crate::{start_script::SMAPI_VERSION, switches::value::version};
use fake_kit::{Process, Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "game-update",
    values: &["off", "1.7.0"],
    default: "off",
    parser: Some(|value| version(value).map(drop)),
    effect: "Steam has delivered this version of the game, which the server's mod does not fit. SMAPI skips \
             the mod, so the game runs and the API port stays closed. A flip restarts the server.",
    cites: cite!("fault.game-newer-than-mod"),
};

pub(super) fn stop(process: &Process, value: &str) -> Option<Stop> {
    let (game, time) = (version(value).ok()?, process.clock().wall().strftime("%H:%M:%S"));
    let says = format!(
        "[{time} INFO  SMAPI] SMAPI {SMAPI_VERSION} with Stardew Valley {game} on Unix\n\
         [{time} ERROR SMAPI] Broken code in JunimoServer.dll: reference to \
         StardewValley.WorldMaps.WorldMapManager.GetPositionData (no such method)."
    );
    Some(Stop { stage: Stage::Mods, says: Some(says) })
}
