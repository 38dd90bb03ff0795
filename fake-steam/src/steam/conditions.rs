//! The state that Steam is in. Every default is the healthy one.

use jiff::Timestamp;
use std::time::Duration;

#[derive(Default)]
pub struct Conditions {
    pub down: bool,
    pub network: Network,
    pub logins: Logins,
    pub guard: Option<Guard>,
    pub tokens_expire: Option<Timestamp>,
    /// Somebody else uses the account, and takes it back this long after each login.
    pub displaced_after: Option<Duration>,
    /// The account still has to be signed in by hand.
    pub awaits_sign_in: bool,
    pub tickets: Tickets,
    pub lobbies: Lobbies,
    pub unlicensed: bool,
    pub download: Download,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Network {
    #[default]
    Open,
    Blocked,
    Silent,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Logins {
    #[default]
    Accepted,
    Rejected,
    RateLimited,
    Disabled,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Guard {
    pub kind: GuardKind,
    /// `None`: any code will do.
    pub code: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardKind {
    Email,
    Mobile,
    /// Like `Mobile`, but nobody approves the login in the app.
    Unapproved,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tickets {
    #[default]
    Granted,
    Refused,
    Empty,
    Silent,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Lobbies {
    #[default]
    Granted,
    CreateRefused,
    UpdateRefused,
    /// Steam has forgotten every lobby with a lower id.
    LostBelow(u64),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Download {
    #[default]
    Works,
    Forbidden,
    Interrupted,
}
