//! The console commands about the game process and its host player.

use serde_json::json;

use super::invocation::{Console, ConsoleResult};
use crate::outcome::Level;
use crate::rules::host::set_fps;
use crate::rules::info;

const NOT_RUNNING: &str = "Server is not running.";

const RENDERING_USAGE: &str =
    "Usage: rendering <fps>|status (fps is a non-negative integer; 0 disables)";

pub(super) fn info(console: &mut Console, _: &[&str]) -> ConsoleResult {
    let Some(facts) = info::facts(console.farm, None) else {
        return console.refuse(Level::Error, NOT_RUNNING);
    };
    console.info(info::HEADING);
    for fact in facts {
        console.info(format!("  {fact}"));
    }
    Ok(())
}

pub(super) fn invite_code(console: &mut Console, _: &[&str]) -> ConsoleResult {
    if console.farm.world.is_none() {
        return console.refuse(Level::Error, NOT_RUNNING);
    }
    match info::invite_code(console.farm) {
        Ok(line) => console.info(line),
        Err(line) => console.warn(line),
    }
    Ok(())
}

pub(super) fn rendering(console: &mut Console, args: &[&str]) -> ConsoleResult {
    let Some(word) = args.first() else { return console.refuse(Level::Warn, RENDERING_USAGE) };
    if word.eq_ignore_ascii_case("status") {
        console.info(match console.farm.host.fps() {
            0 => "Rendering is disabled (fps 0)".into(),
            fps => format!("Rendering is at {fps} fps"),
        });
    } else if let Ok(fps @ 0..) = word.parse::<i32>() {
        set_fps(console.farm, fps.unsigned_abs());
    } else {
        return console
            .refuse(Level::Warn, format!("Invalid argument '{word}'. {RENDERING_USAGE}"));
    }
    Ok(())
}

pub(super) fn toggle_automation(console: &mut Console, args: &[&str]) -> ConsoleResult {
    begin_toggle(console, args)?;
    console.farm.host.toggle_automation();
    let state = if console.farm.host.is_automated() { "Enabled" } else { "Disabled" };
    console.info(format!("Host automation: {state}"));
    Ok(())
}

pub(super) fn toggle_visibility(console: &mut Console, args: &[&str]) -> ConsoleResult {
    begin_toggle(console, args)?;
    console.farm.host.toggle_visibility();
    let state = if console.farm.host.is_visible() { "visible" } else { "invisible" };
    console.info(format!("Host farmhand is now {state}!"));
    Ok(())
}

/// Without a world the real toggles do nothing and log nothing.
fn begin_toggle(console: &mut Console, args: &[&str]) -> ConsoleResult {
    console.farm.loaded()?;
    let data =
        json!({"command": console.command.name, "args": args, "result": "ok", "durationMs": 0});
    console.farm.diagnostic("console_command_invoked", data);
    Ok(())
}
