//! Tells calls from within the project's network from those that need a port mapping.

use parking_lot::Mutex;
use runtime::AcceptFilter;
use std::{collections::VecDeque, sync::Arc};

/// More than can wait in a listener's queue while one thread serves both ends.
const MAX_REMEMBERED: usize = 1024;

/// The source ports of calls from within the project's network, which need no port mapping.
#[derive(Default)]
pub(crate) struct InternalCallers(Arc<Mutex<VecDeque<u16>>>);

impl InternalCallers {
    pub fn accept_filter(&self) -> AcceptFilter {
        let ports = self.0.clone();
        Arc::new(move |peer| {
            let mut ports = ports.lock();
            ports
                .iter()
                .position(|port| *port == peer.port())
                .and_then(|at| ports.remove(at))
                .is_some()
        })
    }

    pub fn announce(&self, port: u16) {
        let mut ports = self.0.lock();
        ports.truncate(MAX_REMEMBERED);
        ports.push_front(port);
    }
}
