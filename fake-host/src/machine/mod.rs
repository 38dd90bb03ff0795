//! One run of the host: its containers, and how the switches have set it up.

mod daemon;
mod environment;
pub mod events;
pub mod execs;
mod files;
mod image;
mod internal_callers;
mod mounts;
mod network;
mod sshd;

pub(crate) use daemon::Access;
pub(crate) use files::{CONSOLE_PIPE, Node, absolute};
pub(crate) use image::Image;
pub(crate) use mounts::Mount;
pub(crate) use network::{Mapping, Unreachable};

use crate::{
    keys::Keys,
    project::{Container, Setup},
};
use daemon::Daemon;
use events::Events;
use execs::Execs;
use internal_callers::InternalCallers;
use jiff::Timestamp;
use parking_lot::Mutex;
use runtime::{Boot, Cites, Process, Service, switch::About};
use sshd::Sshd;
use std::{path::PathBuf, sync::Arc};

pub(crate) struct Machine {
    pub process: Process,
    pub containers: Vec<Container>,
    pub setup: Mutex<Setup>,
    pub sshd: Sshd,
    pub daemon: Daemon,
    pub events: Events,
    pub execs: Execs,
    pub internal_callers: InternalCallers,
    created: Timestamp,
}

impl Machine {
    pub fn new(
        process: &Process,
        fakes: &[Arc<runtime::Container>],
        keys: Arc<Keys>,
        docker_socket: PathBuf,
    ) -> Arc<Self> {
        let starts = fakes.iter().filter_map(|fake| fake.status().started_at);
        Arc::new(Self {
            process: process.clone(),
            containers: Container::all(fakes, process.shared().seed),
            setup: Mutex::default(),
            sshd: Sshd::new(keys),
            daemon: Daemon::new(docker_socket),
            events: Events::default(),
            execs: Execs::default(),
            internal_callers: InternalCallers::default(),
            created: starts.min().unwrap_or_else(|| process.clock().wall()),
        })
    }

    pub fn setup(&self) -> Setup {
        self.setup.lock().clone()
    }

    /// What the host's clock showed at a true time.
    pub fn shown(&self, time: Timestamp) -> Timestamp {
        time + self.setup.lock().clock_skew
    }

    pub fn now(&self) -> Timestamp {
        self.shown(self.process.clock().wall())
    }

    /// When the compose project was made.
    pub fn created(&self) -> Timestamp {
        self.shown(self.created)
    }

    pub fn containers_of(&self, service: Service) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(move |container| container.service() == service)
    }

    /// Keeps a service from running its own program for as long as `switch` gives a stand-in. Of several
    /// stand-ins, the first one stays in force.
    pub fn obstruct(&self, service: Service, switch: &About, stand_in: Option<Arc<Boot>>) {
        for container in self.containers_of(service) {
            let mut stand_ins = container.stand_ins.lock();
            let before = stand_ins.first().map(|(name, _)| *name);
            stand_ins.retain(|(name, _)| *name != switch.name);
            stand_ins.extend(stand_in.clone().map(|stand_in| (switch.name, stand_in)));
            let (after, boot) = stand_ins.first().cloned().unzip();
            drop(stand_ins);
            if ![before, after].contains(&Some(switch.name)) {
                continue;
            }
            // A fault comes with a new container. Its end leaves its lines in the log.
            if stand_in.is_some() {
                container.fake.stop(0);
                container.fake.log.clear();
            }
            if let Err(error) = container.fake.recreate(boot) {
                container.fake.log.line(error.to_string());
            }
        }
    }

    /// Journals a call with its own behaviours, and those of the host's switches that are flipped.
    pub fn journal(&self, method: &str, path: &str, status: u16, cites: Cites) {
        let host = self.process.container();
        let flipped = host.switches().filter(|switch| host.switch_value(switch).is_fault());
        let cites = [cites].into_iter().chain(flipped.map(|switch| switch.cites));
        self.process.journal(method, path, status, cites);
    }
}
