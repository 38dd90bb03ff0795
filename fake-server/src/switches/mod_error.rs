//! Another mod fails to load, while the server's own works.

use super::{
    output::{Entry, Output, When},
    value::{Value, word},
};
use crate::server::Server;
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "mod-error",
    values: &["off", "missing-library", "missing-library name=libgdiplus", "skipped"],
    default: "off",
    parser: Some(|value| error(value).map(drop)),
    effect: "SMAPI logs an error about another mod, now and at every boot, and the API stays healthy. \
             missing-library: the image lacks the native library name= (libSkiaSharp). skipped: the mod \
             name= is not loaded. say:TEXT logs your own error. off restarts the server.",
    cites: cite!("fault.mod-load-error"),
};

const SKIPPED: &str = "   Skipped mods";

fn error(value: &str) -> Result<String, String> {
    let mut value = Value::parse(value)?;
    let name = value.parameters.text("name").map(word).transpose()?;
    let usual = match value.kind.as_str() {
        "missing-library" => format!(
            "Content Patcher failed editing an image.\nSystem.DllNotFoundException: Unable to load \
             shared library '{}' or one of its dependencies.",
            name.unwrap_or("libSkiaSharp")
        ),
        "skipped" | "on" => format!(
            "{SKIPPED}\n   {}\n      These mods could not be added to your game.\n      \
             - {} 1.0.0 because it's no longer compatible.",
            "-".repeat(50),
            name.unwrap_or("ExampleMod")
        ),
        _ => return Err(value.unknown_kind()),
    };
    Ok(value.finish(None)?.unwrap_or(usual))
}

pub fn seam(_: &Arc<Server>, value: &str) -> Option<Output> {
    let text = error(value).ok()?;
    // SMAPI gives each line of a list a head of its own.
    let entries = if text.starts_with(SKIPPED) { text.lines().collect() } else { vec![&*text] };
    let entries = entries.into_iter().map(|entry| Entry::error("SMAPI", entry)).collect();
    Some(Output { entries, when: When::Once })
}
