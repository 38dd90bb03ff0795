//! One error, over and over.

use super::{
    output::{Entry, Output, When},
    value::Value,
};
use crate::server::Server;
use runtime::{Switch, cite};
use std::{sync::Arc, time::Duration};

pub static SWITCH: Switch = Switch {
    name: "error-flood",
    values: &["off", "on", "on every=7s", "on rate=20 say:System.OutOfMemoryException"],
    default: "off",
    parser: Some(|value| parse(value).map(drop)),
    effect: "The game logs one error on every frame while the process stays up: rate= times a second (60), or \
             once every= so often. It is an audio cue's NullReferenceException, or your own say:TEXT, in which \
             \\n starts a line.",
    cites: cite!("fault.error-flood"),
};

const FRAMES_A_SECOND: u32 = 60;
const AUDIO_CUE_ERROR: &str = "An error occurred in the base update loop: \
System.NullReferenceException: Object reference not set to an instance of an object.
   at StardewValley.Audio.LoopingCueManager.Update(GameLocation currentLocation)";

fn parse(value: &str) -> Result<Output, String> {
    let mut value = Value::parse(value)?;
    let when = match (value.parameters.number("rate")?, value.parameters.duration("every")?) {
        _ if value.kind != "on" => return Err(value.unknown_kind()),
        (None, None) => When::TimesASecond(FRAMES_A_SECOND),
        (Some(rate @ 1..=FRAMES_A_SECOND), None) => When::TimesASecond(rate),
        (None, Some(period)) if period >= Duration::from_secs(1) => When::Every(period),
        _ => return Err(format!("give rate=1 to {FRAMES_A_SECOND}, or every=1s or more")),
    };
    Ok(Entry::error("game", value.finish(None)?.unwrap_or(AUDIO_CUE_ERROR.into())).printed(when))
}

pub fn seam(_: &Arc<Server>, value: &str) -> Option<Output> {
    parse(value).ok()
}
