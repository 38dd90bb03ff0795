//! A whole fake JunimoServer deployment inside a Rust test: game server, steam-auth sidecar and test client.
//!
//! ```
//! use fake_junimo::{Expected, Farm, Stack};
//!
//! let stack = Stack::builder().farm(Farm::Sample).env("API_KEY", "secret").start()?;
//! assert!(stack.server_url().starts_with("http://127.0.0.1:")); // give this to the code under test
//! stack.join("Alice")?;
//! stack.set("freeze", "on")?;
//! stack.verify(Expected::call("POST", "/newgame").times(0));
//! # Ok::<(), fake_junimo::Error>(())
//! ```
//!
//! Each [`Stack`] has its own thread and free ports, so tests run in parallel. Dropping it cleans up.
//!
//! | To | Use |
//! |---|---|
//! | Start a stack | [`Stack::start`], or a [`Builder`] |
//! | Break it | [`Stack::set`] and [`Stack::apply`], or a whole scenario with [`Stack::play`] |
//! | Replace or patch one answer | [`Stack::stub`] with a [`Stub`] |
//! | Act as a player or the operator | [`Stack::join`], [`Stack::say`], [`Stack::console`], [`Stack::bots`] |
//! | Skip a wait, or a day | [`Stack::advance`], [`Stack::next_day`] |
//! | Start again | [`Stack::reset`], or [`Stack::reset_to`] another farm |
//! | Check what your code has sent | [`Stack::verify`] with an [`Expected`], or [`Stack::calls`] |
//! | Check what became of it | [`Stack::state`], [`Stack::log`] |
//!
//! # Commands
//!
//! A method that changes the stack returns once its effect is visible to the next request. If traffic keeps the
//! fakes too busy for that, it returns [`Error::Unsettled`] after about a second.
//!
//! # Asynchronous tests
//!
//! Most methods never wait for your code, and may be called from a test under any runtime. Those that can take long
//! have a form that leaves the test's thread free: [`Stack::verify_async`], [`Stack::try_verify_async`],
//! [`Stack::advance_async`] and [`Stack::play_async`].
//!
//! # Errors
//!
//! ```
//! use fake_junimo::{Error, Stack};
//!
//! let stack = Stack::start();
//! let Err(Error::UnknownSwitch { known, .. }) = stack.set("frieze", "on") else { panic!() };
//! assert!(known.contains(&"freeze"));
//! assert!(matches!(stack.leave("Nobody"), Err(Error::Refused(_))));
//! ```
//!
//! # Features
//!
//! `ssh` adds `Builder::vps`: the fake VPS, with SSH and Docker's API.

#![warn(missing_docs, missing_debug_implementations)]

mod addresses;
mod builder;
#[cfg(feature = "vnc")]
mod displays;
mod environment;
pub mod faults;
mod journal;
mod players;
mod ports;
mod spares;
mod stack;
mod state;
mod stubs;
#[cfg(feature = "ssh")]
mod temp_folder;
mod time;
#[cfg(feature = "ssh")]
mod vps;
mod wiring;

pub use addresses::{Addresses, VpsAccess};
pub use builder::Builder;
pub use fake_server::FirstFarm as Farm;
pub use ports::Ports;
pub use runtime::{
    ActiveStub, Call, CallFilter, CallRequest, CallResponse, ChatLine, ClockMode, Error, Expected,
    Interruption, Key, Matchers, Outcome, Service, Setting, Stub,
};
pub use stack::Stack;
pub use state::{
    ClientState, ClockState, FarmState, Farmhand, Season, State, SteamAccount, SteamLobby,
};
