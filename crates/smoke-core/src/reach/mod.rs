//! Stage 1: turn a target into something that answers.

mod api;
pub mod askpass;
mod budget;
mod curl;
mod dial;
mod dial_stdio;
mod download;
mod endpoint;
mod engine;
mod exchange;
mod game_port;
mod host;
pub mod hosts;
mod http;
mod key_file;
mod log_stream;
mod pool;
mod proxy;
mod request;
pub mod rfb;
mod ssh;
mod ssh_options;
mod ssh_refusal;
mod sudo;
mod target;
mod terminal;

pub use api::{Api, WEBSOCKET_ACCEPT};
pub use budget::{Budget, STEP_LIMIT};
pub use endpoint::Endpoint;
pub use engine::{Engine, Printed};
pub use exchange::{Answer, Exchange, Failure, FailureKind, Probe, Service, too_many_nodes};
pub use game_port::{GAME_PORT, Greeting, JoinAddress};
pub use host::{Host, Unreached};
pub use log_stream::LogPart;
pub use proxy::Proxy;
pub use request::BODY_LIMIT;
pub use ssh_refusal::SshRefusal;
pub use sudo::SudoRefusal;
pub use target::{Address, SshFiles, SshKey, SshTarget, Target, bare_host, is_loopback};
pub use terminal::is_asking;

const USER_AGENT: &str = concat!("fake-junimo-smoke/", env!("CARGO_PKG_VERSION"));
