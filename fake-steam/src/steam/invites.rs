//! Where each invite code leads. It stands in for Steam's and GOG's networks, which the fakes cannot join.

use parking_lot::Mutex;
use std::{collections::VecDeque, net::SocketAddr};

const MAX_INVITES: usize = 256;

/// When it is full, the oldest code goes.
#[derive(Default)]
pub struct Invites(Mutex<VecDeque<(String, SocketAddr)>>);

impl Invites {
    pub fn publish(&self, code: &str, host: SocketAddr) {
        let mut invites = self.0.lock();
        invites.retain(|(known, _)| known != code);
        if invites.len() == MAX_INVITES {
            invites.pop_front();
        }
        invites.push_back((code.to_owned(), host));
    }

    pub fn look_up(&self, code: &str) -> Option<SocketAddr> {
        self.0.lock().iter().find(|(known, _)| known == code).map(|&(_, host)| host)
    }
}
