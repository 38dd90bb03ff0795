use crate::steam::{Logins, Steam};
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Steam ends the sidecar's logins, and refuses new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamLogin {
    /// The token or the password is wrong.
    Rejected,
    /// There were too many tries.
    RateLimited,
    /// The account is disabled. The sidecar does not retry by itself.
    Disabled,
}

impl Switch for SteamLogin {
    const ABOUT: About = About {
        name: "steam-login",
        default: "accepted",
        group: STEAM,
        kind: Kind::Cause,
        effect: "Steam ends the sidecar's logins, and refuses its tokens and passwords. After \
                 `disabled` the sidecar does not retry by itself.",
        cites: cite!("switch.steam-login-refused", "switch.steam-login-results"),
    };
    const CHOICES: &[(&str, Self)] = &[
        ("rejected", Self::Rejected),
        ("rate-limited", Self::RateLimited),
        ("disabled", Self::Disabled),
    ];
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamLogin>) {
    let logins = match fault {
        None => Logins::Accepted,
        Some(SteamLogin::Rejected) => Logins::Rejected,
        Some(SteamLogin::RateLimited) => Logins::RateLimited,
        Some(SteamLogin::Disabled) => Logins::Disabled,
    };
    steam.change(|conditions| conditions.logins = logins);
}
