use crate::steam::Steam;
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

/// Refresh tokens end early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamToken {
    /// They have expired.
    Expired,
    /// They expire after this long on the fake's clock.
    ExpiresIn(Duration),
}

impl Switch for SteamToken {
    const ABOUT: About = About {
        name: "steam-token",
        default: "valid",
        group: STEAM,
        kind: Kind::Cause,
        effect: "Refresh tokens have expired, or will expire after the given time. The sidecar \
                 stays up and healthy, but logged out. A valid token lasts 200 days on the fake's \
                 clock. Once you set `valid`, the sidecar logs in at its next retry. Retries \
                 begin 10 s after the loss and end after about 10 min. From then on, it takes a \
                 request that needs Steam, or a restart.",
        cites: cite!("switch.steam-token-expired", "switch.steam-token-ends-login"),
    };
    const EXAMPLES: &[&str] = &["expired", "3d"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        if words.is("expired") {
            return Ok(Self::Expired);
        }
        words.head_as_duration().map(Self::ExpiresIn)
    }

    fn print(&self) -> Phrase {
        match *self {
            Self::Expired => Phrase::new("expired"),
            Self::ExpiresIn(life) => Phrase::new(Phrase::time(life)),
        }
    }
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamToken>) {
    let expiry = fault.and_then(|fault| match *fault {
        SteamToken::Expired => Some(steam.now()),
        // A day beyond the calendar never comes.
        SteamToken::ExpiresIn(life) => steam.now().checked_add(life).ok(),
    });
    steam.change(|conditions| conditions.tokens_expire = expiry);
}
