//! One run of the host: its containers, and how the switches have set it up.

mod changes;
mod containers;
mod daemon;
mod disk;
mod environment;
pub mod events;
pub mod execs;
mod files;
mod image;
mod internal_callers;
mod network;
mod resources;
mod sshd;
pub mod stand_ins;
mod stores;

pub(crate) use changes::{Denied, Placed};
pub(crate) use containers::CannotStart;
pub(crate) use daemon::Access;
pub(crate) use files::{CONSOLE_PIPE, Node, absolute};
pub(crate) use image::{Image, published_as};
pub(crate) use network::Unreachable;
pub(crate) use resources::{BUILT_IN_NETWORKS, Resource};

use crate::{
    keys::Keys,
    project::{Container, Kind, Setup, Slot, digest},
};
use daemon::Daemon;
use events::Events;
use execs::Execs;
use internal_callers::InternalCallers;
use jiff::Timestamp;
use parking_lot::Mutex;
use resources::Resources;
use runtime::{Cites, Process, Service};
use sshd::Sshd;
use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};
use stores::Stores;

pub(crate) struct Machine {
    pub process: Process,
    pub slots: Vec<Arc<Slot>>,
    pub setup: Mutex<Setup>,
    pub resources: Mutex<Resources>,
    /// The tags that were pulled, or that a container was made from.
    pub pulled: Mutex<BTreeSet<(Kind, String)>>,
    pub sshd: Sshd,
    pub daemon: Daemon,
    pub events: Events,
    pub execs: Execs,
    pub internal_callers: InternalCallers,
    /// The oldest first.
    containers: Mutex<Vec<Arc<Container>>>,
    stores: Mutex<Stores>,
    /// The one that the stack began with.
    project: String,
    ids_made: AtomicU64,
    created: Timestamp,
}

impl Machine {
    pub fn new(
        process: &Process,
        fakes: &[Arc<runtime::Container>],
        project: &str,
        keys: Arc<Keys>,
        docker_socket: PathBuf,
    ) -> Arc<Self> {
        let starts = fakes.iter().filter_map(|fake| fake.status().started_at);
        let created = starts.min().unwrap_or_else(|| process.clock().wall());
        let slots = Slot::all(fakes, &process.container().shared);
        let presets = Container::presets(&slots, project, process.shared().seed, created);
        Arc::new(Self {
            process: process.clone(),
            slots,
            setup: Mutex::default(),
            resources: Resources::of(&presets, project, created).into(),
            pulled: Mutex::default(),
            sshd: Sshd::new(keys),
            daemon: Daemon::new(docker_socket),
            events: Events::default(),
            execs: Execs::default(),
            internal_callers: InternalCallers::default(),
            stores: Stores::of(&presets).into(),
            containers: presets.into(),
            project: project.into(),
            ids_made: AtomicU64::default(),
            created,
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

    /// When the stack's own compose project was made.
    pub fn created(&self) -> Timestamp {
        self.shown(self.created)
    }

    pub fn new_id(&self) -> String {
        digest(&format!("{} {}", self.process.shared().seed, self.ids_made.fetch_add(1, Relaxed)))
    }

    pub fn slots_of(&self, service: Service) -> impl Iterator<Item = &Arc<Slot>> {
        self.slots.iter().filter(move |slot| slot.fake.service() == service)
    }

    /// Journals a call with its own behaviours, and those of the host's switches that are flipped.
    pub fn journal(&self, method: &str, path: &str, status: u16, cites: Cites) {
        self.process.journal(method, path, status, self.with_flipped(cites));
    }

    pub fn with_flipped(&self, cites: Cites) -> impl Iterator<Item = Cites> {
        let host = self.process.container();
        let flipped = host.switches().filter(|switch| host.switch_value(switch).is_fault());
        [cites].into_iter().chain(flipped.map(|switch| switch.cites))
    }
}
