//! Stardew Valley and JunimoServer's rules as a pure model.

mod apply;
mod cabins;
pub mod calendar;
mod chat;
mod clock;
mod command;
mod config;
pub mod console;
mod emit;
mod farm_file;
mod faults;
mod format;
mod hooks;
mod info;
pub mod link;
mod loading;
mod lobby;
mod new_game;
mod night;
mod outcome;
pub mod password;
mod players;
pub mod record;
mod rng;
pub mod save;
pub mod settings;
mod state;
mod stored;
pub mod valley;
mod world;

pub use calendar::{Date, Season};
pub use command::{Command, NewGame, Who};
pub use config::Config;
pub use emit::mask;
pub use farm_file::{FarmFile, Start};
pub use faults::{During, Fault, Faults, OtherFarm, Stuck};
pub use format::FormatError;
pub use lobby::AuthStatus;
pub use outcome::{Answer, Event, Level, Outcome, Refusal};
pub use password::Password;
pub use rng::Rng;
pub use state::{Caller, ConnectionId, Farm, Invite, Player, Seat};
pub use world::{
    Cabin, CabinRole, Contents, FARM, FARMHOUSE, Farmer, FarmerId, HOST_NAME, Identity, Ownership,
    Place, Platform, Tile, World,
};
