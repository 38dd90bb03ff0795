//! The parts of the running game. Each keeps its fields to itself, and none knows the `Farm`.
//!
//! A new field of a part that does not derive `Serialize` must also be added in `hash.rs`.

mod clock;
mod faults;
mod festival_calendar;
mod festivals;
mod host;
mod lobby;
mod network;
mod outbox;
mod roster;
mod saves;
mod settings_store;
mod weddings;

pub use clock::Clock;
pub use faults::Faults;
pub(crate) use faults::TrueFarm;
pub(crate) use festival_calendar::Festival;
pub(crate) use festivals::{COUNTDOWN_MS, Festivals, WARNING_MS};
pub use host::Host;
pub(crate) use lobby::{Lobby, LobbyTimer, Session};
pub use network::Network;
pub(crate) use outbox::Outbox;
pub use roster::{Caller, Player, Roster, Seat};
pub use saves::Saves;
pub(crate) use settings_store::SettingsStore;
pub(crate) use weddings::Weddings;
