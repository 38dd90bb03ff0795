use crate::steam::{Download, Steam};
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// The game has to be downloaded again, and that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamDownload {
    /// It meets a 403.
    Forbidden,
    /// It stops with zero-filled files.
    Interrupted,
}

impl Switch for SteamDownload {
    const ABOUT: About = About {
        name: "steam-download",
        default: "works",
        group: STEAM,
        kind: Kind::Cause,
        effect: "The game's download marker is gone, and the new download meets a 403 or stops \
                 with zero-filled files. A server that starts meanwhile waits for its files. \
                 `works` completes the download.",
        cites: cite!("switch.steam-download-forbidden", "switch.steam-download-interrupted"),
    };
    const CHOICES: &[(&str, Self)] =
        &[("forbidden", Self::Forbidden), ("interrupted", Self::Interrupted)];
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamDownload>) {
    let download = match fault {
        None => Download::Works,
        Some(SteamDownload::Forbidden) => Download::Forbidden,
        Some(SteamDownload::Interrupted) => Download::Interrupted,
    };
    steam.change(|conditions| conditions.download = download);
}
