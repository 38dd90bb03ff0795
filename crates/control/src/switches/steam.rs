use super::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Whether Steam's servers can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steam {
    /// No fake reaches them. The sidecar itself stays up.
    Off,
}

impl Switch for Steam {
    const ABOUT: About = About {
        name: "steam",
        default: "on",
        group: STEAM,
        kind: Kind::Cause,
        effect: "With `off`, Steam's servers cannot be reached. The sidecar itself stays up.",
        cites: cite!("switch.steam-unreachable"),
    };
    const CHOICES: &[(&str, Self)] = &[("off", Self::Off)];
}
