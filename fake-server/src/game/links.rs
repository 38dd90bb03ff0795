//! The clients that are connected, and what waits to be sent to each.

use farm::{ConnectionId, link::FromServer};
use std::collections::BTreeMap;
use tokio::sync::{mpsc, oneshot};

const MAX_CONNECTIONS: usize = 1024;

pub struct Link {
    pub outbox: mpsc::Sender<FromServer>,
    /// Dropping it ends the connection, even while a write is stuck.
    pub _open: oneshot::Sender<()>,
}

#[derive(Default)]
pub struct Links {
    open: BTreeMap<ConnectionId, Link>,
    last_id: ConnectionId,
}

impl Links {
    pub fn send(&mut self, connection: ConnectionId, message: FromServer) {
        if self.open.get(&connection).is_some_and(|link| link.outbox.try_send(message).is_err()) {
            self.open.remove(&connection);
        }
    }

    pub fn remove(&mut self, connection: ConnectionId) {
        self.open.remove(&connection);
    }

    pub fn add(&mut self, link: Link) -> Option<ConnectionId> {
        (self.open.len() < MAX_CONNECTIONS).then(|| {
            self.last_id += 1;
            self.open.insert(self.last_id, link);
            self.last_id
        })
    }
}
