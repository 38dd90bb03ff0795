//! What the machine that hosts a container can do to it, besides starting and stopping it.

use super::program::Boot;
use crate::{Container, Env, Error, PortRole, Process};
use std::{
    net::SocketAddr,
    sync::{Arc, Weak},
};

/// Says whether a caller gets through to a port.
pub type AcceptFilter = Arc<dyn Fn(SocketAddr) -> bool + Send + Sync>;

#[derive(Default)]
pub(crate) struct Hosting {
    /// Runs in place of the container's own program.
    pub stand_in: Option<Arc<Boot>>,
    /// Takes the place of the variables that the container was made with.
    pub env: Option<Arc<Env>>,
    /// Alive while the API port is open.
    pub api_listener: Weak<()>,
    accept_filters: Vec<(PortRole, AcceptFilter)>,
}

impl Container {
    /// Starts afresh on the same files and log, with no restarts counted. With a `stand_in`, such as a broken
    /// image's, that runs at each start and the container's own program does not.
    pub fn recreate(self: &Arc<Self>, stand_in: Option<Arc<Boot>>) -> Result<(), Error> {
        self.stop(0);
        self.forget_runs();
        self.set_stand_in(stand_in);
        self.start()
    }

    /// Takes effect at the next start.
    pub fn set_stand_in(&self, stand_in: Option<Arc<Boot>>) {
        self.hosting.lock().stand_in = stand_in;
    }

    /// Makes it a container that has never run. Until a reset, it has these variables in place of its own.
    pub fn renew(&self, env: Option<Env>) {
        self.stop(0);
        self.forget_runs();
        self.log.clear();
        for secret in self.program.secret_variables.iter().filter_map(|it| env.as_ref()?.get(it)) {
            self.shared.secrets.add(secret);
        }
        self.hosting.lock().env = env.map(Arc::new);
    }

    /// Like [`Self::recreate`], with the program that it has now.
    pub fn start_anew(self: &Arc<Self>) {
        let stand_in = self.hosting.lock().stand_in.clone();
        if let Err(error) = self.recreate(stand_in) {
            self.log.line(error.to_string());
        }
    }

    /// Whether its own program has the API port open.
    pub fn serves_http(&self) -> bool {
        self.handler.lock().is_some() && self.hosting.lock().api_listener.strong_count() > 0
    }

    /// Hangs up on the callers that `accept_filter` turns away, as Docker's proxy does when a mapping leads nowhere.
    pub fn set_accept_filter(&self, role: PortRole, accept_filter: Option<AcceptFilter>) {
        if role == PortRole::Api && accept_filter.is_some() {
            std::mem::take(&mut *self.connections.lock()).end();
        }
        let accept_filters = &mut self.hosting.lock().accept_filters;
        accept_filters.retain(|(guarded, _)| *guarded != role);
        accept_filters.extend(accept_filter.map(|accept_filter| (role, accept_filter)));
    }

    pub(crate) fn admits(&self, role: PortRole, peer: SocketAddr) -> bool {
        let hosting = self.hosting.lock();
        hosting
            .accept_filters
            .iter()
            .all(|(guarded, accept_filter)| *guarded != role || accept_filter(peer))
    }

    pub(crate) fn boot(&self, process: &Process) -> Result<(), Error> {
        let stand_in = self.hosting.lock().stand_in.clone();
        if let Some(stand_in) = stand_in {
            return stand_in(process);
        }
        (self.program.boot)(process)
    }
}
