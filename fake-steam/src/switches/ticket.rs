use crate::steam::{Steam, Tickets};
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Steam gives no good new app ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteamTicket {
    /// It refuses.
    Refused,
    /// It sends an empty one.
    Empty,
    /// It never answers.
    Silent,
}

impl Switch for SteamTicket {
    const ABOUT: About = About {
        name: "steam-ticket",
        default: "granted",
        group: STEAM,
        kind: Kind::Cause,
        effect: "Steam refuses a new app ticket, sends an empty one, or never answers. A cached \
                 ticket is still served until it is ten minutes old.",
        cites: cite!("switch.steam-ticket"),
    };
    const CHOICES: &[(&str, Self)] =
        &[("refused", Self::Refused), ("empty", Self::Empty), ("silent", Self::Silent)];
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamTicket>) {
    let tickets = match fault {
        None => Tickets::Granted,
        Some(SteamTicket::Refused) => Tickets::Refused,
        Some(SteamTicket::Empty) => Tickets::Empty,
        Some(SteamTicket::Silent) => Tickets::Silent,
    };
    steam.change(|conditions| conditions.tickets = tickets);
}
