//! Stage 1: turn a target into something that answers.

mod api;
mod curl;
mod dial;
mod dial_stdio;
mod engine;
mod exchange;
mod host;
pub mod hosts;
mod log_stream;
mod mux;
mod pool;
mod ssh;
mod target;

pub use api::{Api, BODY_LIMIT, WEBSOCKET_ACCEPT};
pub use engine::Engine;
pub use exchange::{Answer, Exchange, Failure, FailureKind, Service};
pub use host::{Host, Unreached};
pub use log_stream::LogPart;
pub use ssh::SshRefusal;
pub use target::{Address, SshFiles, SshKey, SshTarget, Target};
