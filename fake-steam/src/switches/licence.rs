use crate::steam::Steam;
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Whether the account owns the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamLicence {
    /// It does not, so a download fails.
    None,
}

impl Switch for SteamLicence {
    const ABOUT: About = About {
        name: "steam-licence",
        default: "owned",
        group: STEAM,
        kind: Kind::Cause,
        effect: "The account does not own the game, so a download fails.",
        cites: cite!("switch.steam-licence"),
    };
    const CHOICES: &[(&str, Self)] = &[("none", Self::None)];
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamLicence>) {
    steam.change(|conditions| conditions.unlicensed = fault.is_some());
}
