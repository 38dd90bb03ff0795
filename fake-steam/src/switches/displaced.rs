use crate::steam::Steam;
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

/// A player signs in with the server's Steam account, again and again, which logs the sidecar off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SteamDisplaced {
    /// How long each of the sidecar's logins lasts.
    pub after: Duration,
}

impl Default for SteamDisplaced {
    fn default() -> Self {
        Self { after: Duration::from_secs(1) }
    }
}

impl Switch for SteamDisplaced {
    const ABOUT: About = About {
        name: "steam-displaced",
        default: "off",
        group: STEAM,
        kind: Kind::Cause,
        effect: "A player signs in with the server's Steam account, which logs the sidecar off. \
                 It logs in again, and is displaced again a second later, or after the given \
                 time.",
        cites: cite!("switch.steam-displaced"),
    };
    const EXAMPLES: &[&str] = &["on", "5m"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        if words.is("on") {
            return Ok(Self::default());
        }
        Ok(Self { after: words.head_as_duration()? })
    }

    fn print(&self) -> Phrase {
        if *self == Self::default() {
            Phrase::new("on")
        } else {
            Phrase::new(Phrase::time(self.after))
        }
    }
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamDisplaced>) {
    steam.change(|conditions| conditions.displaced_after = fault.map(|fault| fault.after));
}
