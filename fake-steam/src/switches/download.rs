use crate::steam::{Conditions, Download, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-download",
    values: &["works", "forbidden", "interrupted"],
    default: "works",
    parser: None,
    effect: "The game's download marker is gone, and the new download meets a 403 or stops with zero-filled \
             files. A server that starts meanwhile waits for its files. `works` completes the download.",
    cites: cite!("switch.steam-download-forbidden", "switch.steam-download-interrupted"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.download = match value {
        "forbidden" => Download::Forbidden,
        "interrupted" => Download::Interrupted,
        _ => Download::Works,
    };
}
