//! HTTP for the fakes, on hyper: a [`Handler`] gives the answer, and a [`Dialect`] makes it look like the real
//! web server's.

mod client;
mod dialect;
pub(crate) mod header_case;
mod length;
mod linger;
mod message;
mod route;

pub use client::{Answer, call_over};
pub use dialect::{Dialect, Exchange, Handler, Screening};
pub use hyper::{HeaderMap, Method, StatusCode, Version, header};
pub use length::length_header;
pub use linger::linger;
pub use message::{Reply, Request, date_header};
pub use route::{Route, RouteDoc};

pub(crate) use client::exchange;

pub use futures_util::future::BoxFuture;

pub const MAX_BODY_BYTES: usize = 4 << 20;
pub const MAX_HEADER_BYTES: usize = 32 << 10;
