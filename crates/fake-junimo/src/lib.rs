//! A whole fake JunimoServer deployment inside a Rust test: game server, steam-auth sidecar and test client.
//!
//! ```
//! use fake_junimo::{Farm, Stack};
//!
//! let stack = Stack::builder().farm(Farm::Sample).env("API_KEY", "secret").start()?;
//! assert!(stack.server_url().starts_with("http://127.0.0.1:")); // give this to the code under test
//! stack.join("Alice")?;
//! stack.set("freeze", "on")?;
//! # Ok::<(), fake_junimo::Error>(())
//! ```
//!
//! A stack runs on a thread of its own, so it serves synchronous and asynchronous tests alike. Each method
//! returns once its effect is visible to the next request.

mod addresses;
mod builder;
mod environment;
mod stack;
#[cfg(feature = "ssh")]
mod vps;
mod wiring;

pub use addresses::{Addresses, VpsAccess};
pub use builder::{Builder, Ports};
pub use fake_server::Farm;
pub use runtime::{Call, CallFilter, ClockMode, Error, Expected, Service, Setting, env_file};
pub use stack::Stack;
