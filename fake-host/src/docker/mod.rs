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
pub(crate) use daemon::set_access;
pub(crate) use routes::routes;
