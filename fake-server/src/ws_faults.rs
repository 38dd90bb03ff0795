//! The seam between the WebSocket's switches and the open sockets.

use bytes::Bytes;
use runtime::Cites;
use std::time::Duration;
use tokio::sync::{broadcast, watch};

/// What happens once, to each socket that is open at the time.
#[derive(Clone)]
pub enum Incident {
    /// The connection ends without a close frame.
    Drop(Cites),
    /// The frame goes out, and the socket is closed.
    Close(Bytes),
    /// The frame goes out, and the socket goes on.
    Malformed(Bytes),
}

/// The state of the way to every caller.
#[derive(Clone, Copy, Default)]
pub struct Way {
    pub is_silent: bool,
    pub delay: Duration,
}

pub struct WsFaults {
    pub incidents: broadcast::Sender<Incident>,
    pub way: watch::Sender<Way>,
}

impl Default for WsFaults {
    fn default() -> Self {
        Self { incidents: broadcast::Sender::new(16), way: watch::Sender::default() }
    }
}

impl WsFaults {
    pub fn cause(&self, incident: Incident) {
        self.incidents.send(incident).ok();
    }

    /// Resolves at once unless the way is silent.
    pub async fn audible(&self) {
        self.way.subscribe().wait_for(|way| !way.is_silent).await.ok();
    }
}
