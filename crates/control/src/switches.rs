//! The switches that more than one fake has.

use runtime::{Switch, cite};

pub static STEAM: Switch = Switch {
    name: "steam",
    values: &["on", "off"],
    default: "on",
    parser: None,
    effect: "Steam's servers can be reached, or not. The sidecar itself stays up.",
    cites: cite!("switch.steam-unreachable"),
};

pub static STEAM_LOBBY: Switch = Switch {
    name: "steam-lobby",
    values: &["granted", "create-refused", "update-refused", "lost", "no-match"],
    default: "granted",
    parser: None,
    effect: "Steam refuses to create or to update lobbies. `lost`: it forgets those that exist, whose updates \
             then fail with NoMatch. `no-match`: it forgets new ones too. At each flip the server updates its \
             lobby, and makes a new one if it is lost.",
    cites: cite!("switch.steam-lobby-refused", "switch.steam-lobby-lost", "server.lobby-recreated"),
};

pub static FREEZE: Switch = Switch {
    name: "freeze",
    values: &["on", "off"],
    default: "off",
    parser: None,
    effect: "The game thread stops ticking while HTTP still answers.",
    cites: cite!("switch.game-thread-frozen"),
};
