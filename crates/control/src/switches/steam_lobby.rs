use super::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Steam refuses or forgets lobbies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamLobby {
    /// It makes no new ones.
    CreateRefused,
    /// It updates none.
    UpdateRefused,
    /// It forgets those that exist.
    Lost,
    /// It forgets new ones too.
    NoMatch,
}

impl Switch for SteamLobby {
    const ABOUT: About = About {
        name: "steam-lobby",
        default: "granted",
        group: STEAM,
        kind: Kind::Cause,
        effect: "Steam refuses to create or to update lobbies. With `lost`, it forgets the \
                 existing lobbies, whose updates then fail with NoMatch. With `no-match`, it \
                 forgets new ones too. Whenever the switch changes, the server updates its lobby, \
                 and makes a new one if that is lost.",
        cites: cite!(
            "switch.steam-lobby-refused",
            "switch.steam-lobby-result",
            "switch.steam-lobby-lost",
            "server.lobby-recreated",
            "server.lobby-loss-is-noticed"
        ),
    };
    const CHOICES: &[(&str, Self)] = &[
        ("create-refused", Self::CreateRefused),
        ("update-refused", Self::UpdateRefused),
        ("lost", Self::Lost),
        ("no-match", Self::NoMatch),
    ];
}
