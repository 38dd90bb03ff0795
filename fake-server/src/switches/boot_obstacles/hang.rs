//! A boot stops and stays stopped.

use super::{Stage, Stop};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "boot-hang",
    values: &[
        "off",
        "crash-prompt",
        "time-sync",
        "smapi-install",
        "game",
        "mods",
        "say:Go on? [y/n]",
    ],
    default: "off",
    parser: Some(|value| parse(value).map(drop)),
    effect: "Each boot stops at this stage, with the container running and the API port closed. crash-prompt \
             is SMAPI waiting for a key after a crash. say:TEXT, alone or after a stage, is the log's last \
             line. A flip restarts the server.",
    cites: cite!("fault.hung-boot"),
};

const CRASH_PROMPT: &str = "Press any key to delete the crash data and continue playing.";

pub(super) fn parse(value: &str) -> Result<Stop, String> {
    match value {
        "crash-prompt" => Ok(Stop { stage: Stage::Game, says: Some(CRASH_PROMPT.into()) }),
        _ => Stop::parse(value, |_| None),
    }
}
