//! The part of Docker's Engine API that tools use.

mod archive;
mod call;
mod connection;
mod create;
mod daemon;
mod events;
mod exec;
mod filters;
mod hijack;
mod images;
mod inspect;
mod lifecycle;
mod link;
mod list;
mod logs;
mod networks;
mod routes;
mod stats;
mod system;
mod toolbox;
mod unpack;
mod upload;
mod volumes;
mod wishes;

pub(crate) use connection::serve;
pub(crate) use daemon::set_access;
pub(crate) use link::Link;
pub(crate) use routes::routes;
