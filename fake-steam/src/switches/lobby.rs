use crate::steam::{Conditions, Lobbies, Steam};

pub fn apply(value: &str, steam: &Steam, conditions: &mut Conditions) {
    conditions.lobbies = match value {
        "create-refused" => Lobbies::CreateRefused,
        "update-refused" => Lobbies::UpdateRefused,
        "lost" => Lobbies::LostBelow(steam.next_lobby_id()),
        "no-match" => Lobbies::LostBelow(u64::MAX),
        _ => Lobbies::Granted,
    };
}
