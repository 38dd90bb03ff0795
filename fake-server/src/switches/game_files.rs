//! A file of the game is damaged or gone.

use super::{
    output::{Entry, Output, When},
    value::Value,
};
use crate::{GAME_DIR, server::Server};
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "game-files",
    values: &["whole", "damaged", "missing", "damaged asset=Maps/Town"],
    default: "whole",
    parser: Some(|value| error(value).map(drop)),
    effect: "An asset fails to load, now and at every boot, although the download is marked complete. asset= \
             names it, and say:TEXT logs your own error. whole is the new download that cures it, \
             and restarts the server.",
    cites: cite!("fault.damaged-game-file"),
};

/// How the game reports an asset that is not there.
pub fn not_found(asset: &str) -> String {
    format!(
        "Microsoft.Xna.Framework.Content.ContentLoadException: The content file was not found.\n \
         ---> System.IO.FileNotFoundException: Could not find file '{GAME_DIR}/Content/{asset}.xnb'."
    )
}

fn error(value: &str) -> Result<String, String> {
    let mut value = Value::parse(value)?;
    let asset = value.parameters.text("asset").unwrap_or("Characters/Vincent");
    let cause = match value.kind.as_str() {
        "damaged" | "on" => "Microsoft.Xna.Framework.Content.ContentLoadException: \
                             Asset does not appear to be a valid XNB file."
            .to_owned(),
        "missing" => not_found(asset),
        _ => return Err(value.unknown_kind()),
    };
    let failure = match asset.strip_prefix("Characters/") {
        Some(villager) => format!("Failed to spawn NPC '{villager}'."),
        None => format!("Failed loading asset '{asset}'."),
    };
    Ok(value.finish(None)?.unwrap_or(format!("{failure}\n{cause}")))
}

pub fn seam(_: &Arc<Server>, value: &str) -> Option<Output> {
    Some(Entry::error("game", error(value).ok()?).printed(When::Once))
}
