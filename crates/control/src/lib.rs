//! What steers the fakes from outside: the control API with its dashboard, scenarios, and standalone hosting.
//!
//! It knows what each fake is for, and depends on none of them.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod api;
pub mod image;
pub mod logging;
pub mod scenario;
pub mod shutdown;
pub mod standalone;
pub mod stdio;
pub mod switches;
pub mod uplink;

pub use api::{Client, ClientError, Control, views};
