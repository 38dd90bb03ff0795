//! What a fake brings to an HTTP connection: its answers, and its web server's manners.

use super::{BoxFuture, Reply, Request};
use compact_str::CompactString;
use hyper::Version;
use jiff::Timestamp;
use std::{sync::Arc, time::Duration};

pub trait Handler: Send + Sync + 'static {
    /// Runs to its end even if the caller hangs up.
    fn handle(self: Arc<Self>, request: Request) -> BoxFuture<'static, Reply>;

    /// Adds the headers that each of its answers has to one that a stub gives in its place.
    fn dress_stub(&self, _request: &Request, reply: Reply) -> Reply {
        reply
    }

    /// The value of a field that a build's profile adds and leaves to the fake.
    fn computed_field(&self, _name: &str) -> Option<(serde_json::Value, crate::Cites)> {
        None
    }
}

/// What the web server does with a request before the application sees it.
pub enum Screening {
    Pass,
    Refuse(Reply),
    /// The caller gets this reply, yet the handler runs.
    RefuseButRun(Reply),
    /// The caller gets no answer.
    HangUp(crate::Cites),
}

/// What a dialect knows of the request that it is answering.
pub struct Exchange {
    pub version: Version,
    pub is_head: bool,
    /// Whether the caller wants the connection to stay open.
    pub keep_alive: bool,
    /// Which answer on this connection it is, from 1.
    pub number: u32,
    pub now: Timestamp,
}

/// The manners of one web server.
pub trait Dialect: Send + Sync {
    /// How long a connection may wait for its next request, after `answered` answers.
    fn idle_limit(&self, answered: u32) -> Duration;
    fn normalise_path(&self, path: &str) -> CompactString;
    fn screen(&self, request: &Request) -> Screening;
    /// Adds the web server's headers, the framing among them. `Connection: close` ends the connection.
    fn finish(&self, exchange: &Exchange, reply: &mut Reply);

    /// False for what only stands in for the service, such as a start script.
    fn follows_the_profile(&self) -> bool {
        true
    }
}
