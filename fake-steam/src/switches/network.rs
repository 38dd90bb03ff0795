use crate::steam::{Network, Steam};
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// The sidecar alone loses its way to Steam.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamNetwork {
    /// Connections fail.
    Blocked,
    /// Logins get no answer.
    Silent,
}

impl Switch for SteamNetwork {
    const ABOUT: About = About {
        name: "steam-network",
        default: "open",
        group: STEAM,
        kind: Kind::Cause,
        effect: "Only the sidecar loses its way to Steam. With `blocked`, its connections fail. \
                 With `silent`, logins get no answer, so /steam/ready hangs for minutes while \
                 /health stays fast.",
        cites: cite!("switch.steam-network-blocked", "switch.steam-network-silent"),
    };
    const CHOICES: &[(&str, Self)] = &[("blocked", Self::Blocked), ("silent", Self::Silent)];
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamNetwork>) {
    let network = match fault {
        None => Network::Open,
        Some(SteamNetwork::Blocked) => Network::Blocked,
        Some(SteamNetwork::Silent) => Network::Silent,
    };
    steam.change(|conditions| conditions.network = network);
}
