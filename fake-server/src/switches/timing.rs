//! The switches that hold or delay what a healthy server does too.

use runtime::{Switch, cite, parse_duration};

pub static BOOT: Switch = Switch {
    name: "boot",
    values: &["ready", "loading", "downloading"],
    default: "ready",
    parser: None,
    effect: "How far the server gets. loading: the API is up and no save is loaded. downloading: the game waits \
             for its files and the API port is closed. Leaving ready loses the unsaved day, as a restart does.",
    cites: cite!("server.no-save", "server.waits-for-game-files"),
};

pub static SAVING: Switch = Switch {
    name: "saving",
    values: &["on", "off"],
    default: "off",
    parser: None,
    effect: "The game is held in the middle of a save: it is not ready, and no farmhand can be deleted.",
    cites: cite!("server.delete-farmhand"),
};

pub static SLOW_LOAD: Switch = Switch {
    name: "slow-load",
    values: &["off", "2s", "3m"],
    default: "off",
    parser: Some(|value| parse_duration(value).map(drop).map_err(|error| error.to_string())),
    effect: "POST /reload and POST /newgame take this long, and the server is offline meanwhile.",
    cites: cite!("server.one-load-at-a-time"),
};

pub static SNAPSHOT_LAG: Switch = Switch {
    name: "snapshot-lag",
    values: &["on", "off"],
    default: "off",
    parser: None,
    effect: "What players and the clock change reaches the read routes only with the next snapshot, up to a \
             second later.",
    cites: cite!("server.snapshot"),
};
