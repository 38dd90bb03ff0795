//! The part of Docker's Engine API that tools use.

mod archive;
mod call;
mod connection;
mod daemon;
mod events;
mod exec;
mod filters;
mod images;
mod inspect;
mod lifecycle;
mod list;
mod logs;
mod resources;
mod routes;
mod stats;
mod system;

pub(crate) use connection::serve;
pub(crate) use daemon::{Access, Daemon, set_access};
pub(crate) use events::{Events, watch_lifecycles};
pub(crate) use exec::Execs;
pub(crate) use routes::routes;
