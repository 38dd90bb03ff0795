use crate::steam::{Conditions, Lobbies, Steam};
use fake_kit::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-lobby",
    values: &["granted", "create-refused", "update-refused", "lost", "no-match"],
    default: "granted",
    parser: None,
    effect: "Steam refuses to create or to update lobbies. `lost`: it forgets those that exist, whose updates \
             then fail with NoMatch. `no-match`: it forgets new ones too.",
    cites: cite!("switch.steam-lobby-refused", "switch.steam-lobby-lost"),
};

pub fn apply(value: &str, steam: &Steam, conditions: &mut Conditions) {
    conditions.lobbies = match value {
        "create-refused" => Lobbies::CreateRefused,
        "update-refused" => Lobbies::UpdateRefused,
        "lost" => Lobbies::LostBelow(steam.next_lobby_id()),
        "no-match" => Lobbies::LostBelow(u64::MAX),
        _ => Lobbies::Granted,
    };
}
