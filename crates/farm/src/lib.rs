//! Stardew Valley and JunimoServer's rules as a pure model.
//!
//! [`Farm::apply`] takes a [`Command`] and gives an [`Outcome`]. Each layer uses only those below it:
//!
//! | Layer | Holds |
//! |---|---|
//! | `apply`, [`record`] | The one way in, and its log |
//! | `chat`, [`console`] | The commands that players and operators type |
//! | `rules` | Functions for what spans several parts, such as joining or the night |
//! | `state`, `queries`, `hash` | The [`Farm`], and what can be read from it |
//! | `parts` | The running game: [`Clock`], [`Roster`], [`Saves`], the lobby, festivals and others |
//! | `command`, `outcome`, [`link`] | What goes in and comes out |
//! | `world` | What a save holds: farmers, [`Cabins`], [`Objects`], [`Villagers`] |

mod apply;
mod bots;
pub mod calendar;
mod chat;
mod command;
mod config;
pub mod console;
mod farm_file;
mod fault;
mod format;
mod hash;
mod invite;
pub mod link;
mod outcome;
mod parts;
pub mod password;
mod queries;
mod quirks;
pub mod record;
mod rng;
mod rules;
pub mod save;
pub mod settings;
mod start;
mod start_date;
mod state;
pub mod test_command;
mod time;
mod world;

pub use calendar::{Date, Season};
pub use command::{Command, NewGame, Who};
pub use config::Config;
pub use farm_file::FarmFile;
pub use fault::{During, Fault, OtherFarm, Stuck};
pub use format::FormatError;
pub use invite::Invite;
pub use link::ConnectionId;
pub use outcome::{Answer, Event, Level, Outcome, Refusal, mask};
pub use parts::{Caller, Clock, Faults, Host, Network, Player, Roster, Saves, Seat};
pub use password::Password;
pub use queries::AuthStatus;
pub use quirks::Quirks;
pub use rng::Rng;
pub use start::Start;
pub use start_date::StartDate;
pub use state::Farm;
pub use world::{
    Cabin, CabinRole, Cabins, Contents, Crop, CropCare, CropSighting, FARM, FARMHOUSE, Farmer,
    FarmerId, HOST_NAME, HOST_PARKING_TILE, HostSwap, Identity, Layouts, Objects, OlderCabins,
    Ownership, Place, Platform, Tile, Villagers, World,
};
