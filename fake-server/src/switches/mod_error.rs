//! Another mod fails to load, while the server's own works.

use super::{
    output::{Entry, Output, When},
    value::{Value, word},
};
use crate::server::Server;
use fake_kit::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "mod-error",
    values: &["off", "missing-library", "missing-library name=libgdiplus", "skipped"],
    default: "off",
    parser: Some(|value| error(value).map(drop)),
    effect: "SMAPI logs an error about another mod, now and at every boot, and the API stays healthy. \
             missing-library: the image lacks the native library name= (libSkiaSharp). skipped: the mod \
             name= is not loaded. say:TEXT logs your own error.",
    cites: cite!("fault.mod-load-error"),
};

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
            "Skipped mods\n   - {} 1.0.0 because it's no longer compatible.",
            name.unwrap_or("ExampleMod")
        ),
        _ => return Err(value.unknown_kind()),
    };
    Ok(value.finish(None)?.unwrap_or(usual))
}

pub fn seam(_: &Arc<Server>, value: &str) -> Option<Output> {
    Some(Entry::error("SMAPI", error(value).ok()?).printed(When::Once))
}
