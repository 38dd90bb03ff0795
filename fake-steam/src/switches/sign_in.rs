use crate::steam::Steam;
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Whether the account has been signed in by hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamSignIn {
    /// The sidecar waits at its terminal, with its port closed.
    Waiting,
}

impl Switch for SteamSignIn {
    const ABOUT: About = About {
        name: "steam-sign-in",
        default: "done",
        group: STEAM,
        kind: Kind::Cause,
        effect: "The sidecar waits for somebody to sign in at its terminal. Its port is closed, \
                 and the prompt never reaches its log.",
        cites: cite!("switch.steam-sign-in"),
    };
    const CHOICES: &[(&str, Self)] = &[("waiting", Self::Waiting)];
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamSignIn>) {
    steam.change(|conditions| conditions.awaits_sign_in = fault.is_some());
}
