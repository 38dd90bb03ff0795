//! What every fake needs to meet the outside: clock, ports, files, switches and journal.
//!
//! A fake is a [`Program`]: a boot function and the switches and routes that it declares. A [`Container`] runs
//! it as a [`Process`], and a [`Deployment`] holds the containers that share one clock and one journal.
//! Everything in a deployment runs on one thread, which lets the clock tell when work has settled.

mod background;
mod clock;
mod conflicts;
mod container;
mod deployment;
pub mod descriptors;
mod env;
pub mod env_file;
mod error;
mod files;
mod flips;
mod gate;
mod host_id;
pub mod http;
pub mod journal;
mod log;
mod picture;
mod port;
mod profile;
mod rule_lists;
mod secrets;
mod service;
mod shared;
mod stubbing;
mod stubs;
mod supervisor;
pub mod switch;
mod tasks;
pub mod text_file;
mod verify;

pub use background::{Background, new_runtime};
pub use clock::{Clock, ClockMode, Elapsed, JumpProgress, Sleep, Stride};
pub use container::{
    AcceptFilter, Boot, Container, ContainerSpec, Controls, Lifecycle, Listening, Process, Program,
    Status, switches, wire,
};
pub use deployment::{Deployment, MAX_ADVANCE, Setting};
pub use env::Env;
pub use error::{Error, Interruption, format_duration};
pub use files::{Files, MAX_FILE_BYTES, OWNERSHIP_MARKER, SET_ASIDE, Volume};
pub use flips::{Flip, Flips};
pub use gate::Gated;
pub use host_id::HostId;
pub use journal::{Call, CallFilter, CallRequest, CallResponse, ChatLine, Journal, Key};
pub use log::{Log, LogLine, Speaker};
pub use observations::{Cites, cite};
pub use picture::{Picture, Size};
pub use port::{Port, PortRole, accept_all};
pub use profile::BuildProfile;
pub use secrets::Secrets;
pub use service::Service;
pub use shared::Shared;
pub use stubs::{ActiveStub, Stub, Stubs};
pub use verify::{Expected, Matchers, Outcome};

/// Escapes control characters other than line ends and tabs, so that a caller's text cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let steers = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    let (mut safe, mut done) = (String::with_capacity(text.len()), 0);
    for (at, control) in text.match_indices(steers) {
        safe += &text[done..at];
        safe.extend(control.escape_default());
        done = at + control.len();
    }
    safe + &text[done..]
}

/// Like [`printable`], and line ends are escaped too, so that a caller's text cannot pass for a line of ours.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// Reads a duration such as `30s`, `10m` or `1h 30m`.
pub fn parse_duration(text: &str) -> Result<std::time::Duration, Error> {
    humantime::parse_duration(text).map_err(|error| {
        Error::Usage(format!(
            "{text:?} is not a duration ({error}); expected one like 500ms, 30s, 10m, 2h or 1d"
        ))
    })
}
