//! The console commands about the game process and its host player.

use observations::{Cites, cite};
use serde_json::json;

use super::{Console, Ran};
use crate::{Farm, Level, info};

pub(super) const RENDERING: Cites = cite!("console.rendering");
const NOT_RUNNING: &str = "Server is not running.";
const RENDERING_USAGE: &str =
    "Usage: rendering <fps>|status (fps is a non-negative integer; 0 disables)";

impl Farm {
    pub(crate) fn set_fps(&mut self, fps: u32) {
        let previous = std::mem::replace(&mut self.fps, fps);
        let text = match fps {
            0 => format!("Server rendering disabled (fps {previous} → 0)"),
            _ => format!("Server rendering enabled at {fps} fps (was {previous})"),
        };
        self.log(Level::Info, RENDERING, text);
    }
}

pub(super) fn info(console: &mut Console, _: &[&str]) -> Ran {
    let Some(facts) = info::facts(console.farm, None) else {
        return console.refuse(Level::Error, NOT_RUNNING);
    };
    console.info(info::HEADING);
    for fact in facts {
        console.info(format!("  {fact}"));
    }
    Ok(())
}

pub(super) fn invite_code(console: &mut Console, _: &[&str]) -> Ran {
    if console.farm.world.is_none() {
        return console.refuse(Level::Error, NOT_RUNNING);
    }
    match info::invite_code(console.farm) {
        Ok(line) => console.info(line),
        Err(line) => console.warn(line),
    }
    Ok(())
}

pub(super) fn rendering(console: &mut Console, args: &[&str]) -> Ran {
    let Some(word) = args.first() else { return console.refuse(Level::Warn, RENDERING_USAGE) };
    if word.eq_ignore_ascii_case("status") {
        console.info(match console.farm.fps {
            0 => "Rendering is disabled (fps 0)".into(),
            fps => format!("Rendering is at {fps} fps"),
        });
    } else if let Ok(fps @ 0..) = word.parse::<i32>() {
        console.farm.set_fps(fps.unsigned_abs());
    } else {
        return console
            .refuse(Level::Warn, format!("Invalid argument '{word}'. {RENDERING_USAGE}"));
    }
    Ok(())
}

pub(super) fn toggle_automation(console: &mut Console, args: &[&str]) -> Ran {
    begin_toggle(console, args)?;
    console.farm.host_automation ^= true;
    let state = if console.farm.host_automation { "Enabled" } else { "Disabled" };
    console.info(format!("Host automation: {state}"));
    Ok(())
}

pub(super) fn toggle_visibility(console: &mut Console, args: &[&str]) -> Ran {
    begin_toggle(console, args)?;
    console.farm.toggles.host_visible ^= true;
    let state = if console.farm.toggles.host_visible { "visible" } else { "invisible" };
    console.info(format!("Host farmhand is now {state}!"));
    Ok(())
}

/// Without a world the real toggles do nothing and log nothing.
fn begin_toggle(console: &mut Console, args: &[&str]) -> Ran {
    console.farm.loaded()?;
    let data =
        json!({"command": console.command.name, "args": args, "result": "ok", "durationMs": 0});
    console.farm.diagnostic("console_command_invoked", data);
    Ok(())
}
