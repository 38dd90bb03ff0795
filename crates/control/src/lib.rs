//! What steers the fakes from outside: the control API with its dashboard, scenarios, and standalone hosting.
//!
//! It knows what each fake is for, and depends on none of them.

#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod actions;
mod api;
mod body;
pub mod image;
#[cfg(feature = "cli")]
pub mod logging;
pub mod next_day;
pub mod reset;
pub mod scenario;
#[cfg(feature = "cli")]
pub mod shutdown;
#[cfg(feature = "cli")]
pub mod standalone;
#[cfg(feature = "cli")]
pub mod stdio;
pub mod switches;
pub mod uplink;
mod variables;

#[cfg(feature = "cli")]
pub use api::{Client, ClientError};
pub use api::{Control, views};
pub use variables::variable;

pub const DEFAULT_CONTROL_PORT: u16 = 9999;

/// Every fake masks them all, since one `.env` file often feeds all the containers.
pub const SECRET_VARIABLES: &[&str] =
    &["API_KEY", "SERVER_PASSWORD", "VNC_PASSWORD", "STEAM_PASSWORD", "STEAM_REFRESH_TOKEN"];
