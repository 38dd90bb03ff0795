//! HTTP for the fakes, on hyper: a [`Handler`] gives the answer, and a [`Dialect`] makes it look like the real
//! web server's.

mod body;
mod client;
mod dialect;
mod header_case;
mod linger;
mod message;
mod route;
mod serve;

pub use client::{Answer, call, call_over};
pub use dialect::{Dialect, Exchange, Handler, Screening};
pub use hyper::{HeaderMap, Method, StatusCode, Version, header};
pub use linger::linger;
pub use message::{Reply, Request, date_header};
pub use route::{Route, RouteDoc};
pub use serve::{MAX_BODY_BYTES, MAX_HEADER_BYTES};

pub(crate) use client::Spare;
pub(crate) use serve::take_connection;

pub use futures_util::future::BoxFuture;
