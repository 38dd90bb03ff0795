//! One service of a deployment: what outlives a restart of its process.

mod connection;
mod datagrams;
mod hang_up;
mod hosting;
mod http_calls;
mod process;
mod program;
mod reply_body;
mod switch_state;
pub mod switches;
pub mod wire;

pub use hosting::AcceptFilter;
pub use process::{Listening, Process};
pub use program::{Boot, Controls, Program};

use crate::{
    Clock, Env, Error, Files, Log, Port, PortRole, Service, Shared,
    gate::Gate,
    http::{Handler, RouteDoc},
    supervisor::Ending,
    switch::Value,
    tasks::Tasks,
};
use hosting::Hosting;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::{
    collections::BTreeMap,
    net::SocketAddr,
    sync::{Arc, OnceLock, Weak},
    time::Duration,
};
use tokio::sync::{broadcast, watch};
use wire::WireFaults;

// Docker's restart policy.
const FIRST_RESTART_DELAY: Duration = Duration::from_millis(100);
const MAX_RESTART_DELAY: Duration = Duration::from_secs(60);
const UPTIME_THAT_RESETS_THE_DELAY: Duration = Duration::from_secs(10);
const KILLED: i32 = 137;

pub struct ContainerSpec {
    /// `server`, `steam`, `client-0`: its name in logs and in the state.
    pub name: String,
    pub program: Program,
    pub env: Env,
    pub files: Files,
    pub ports: Vec<(PortRole, Port)>,
}

/// What `docker inspect` would say under `State`.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Status {
    pub running: bool,
    /// It exited, and waits for its restart.
    pub restarting: bool,
    pub exit_code: i32,
    pub oom_killed: bool,
    pub restarts: u32,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifecycle {
    Started,
    Died { code: i32, out_of_memory: bool },
}

#[derive(Default)]
struct Running {
    process: Option<Process>,
    status: Status,
    restart_delay: Duration,
    pending_restart: Tasks,
}

pub struct Container {
    pub name: String,
    /// What it was made with. [`Process::env`] is what a run has.
    pub env: Env,
    pub files: Files,
    pub log: Log,
    pub shared: Arc<Shared>,
    pub(crate) gate: Arc<Gate>,
    /// HTTP connections outlive a reset, and take the next request to the new process's handler.
    pub(crate) connections: Mutex<Arc<Tasks>>,
    pub(crate) handler: Mutex<Option<Arc<dyn Handler>>>,
    pub(crate) hosting: Mutex<Hosting>,
    pub(crate) refusing: watch::Sender<bool>,
    pub(crate) wire: Mutex<WireFaults>,
    /// The containers of its deployment, itself among them.
    pub(crate) neighbours: OnceLock<Vec<Weak<Container>>>,
    pub(crate) clock: Clock,
    pub(crate) program: Program,
    ports: Vec<(PortRole, Port)>,
    /// A switch that is not here is at its default.
    pub(crate) flipped: Mutex<BTreeMap<&'static str, Value>>,
    running: Mutex<Running>,
    lifecycle: broadcast::Sender<Lifecycle>,
    kept: Mutex<hyper::http::Extensions>,
}

impl Container {
    pub fn new(shared: &Arc<Shared>, spec: ContainerSpec) -> Arc<Self> {
        let ContainerSpec { name, program, env, files, ports } = spec;
        for secret in program.secret_variables.iter().filter_map(|name| env.get(name)) {
            shared.secrets.add(secret);
        }
        Arc::new(Self {
            log: Log::new(&name, shared.clock.clone()),
            clock: shared.clock.pausable(),
            shared: shared.clone(),
            gate: Arc::default(),
            connections: Mutex::default(),
            handler: Mutex::default(),
            hosting: Mutex::default(),
            refusing: watch::Sender::new(false),
            wire: Mutex::default(),
            neighbours: OnceLock::new(),
            flipped: Mutex::default(),
            running: Mutex::default(),
            lifecycle: broadcast::Sender::new(16),
            kept: Mutex::default(),
            name,
            env,
            files: files.dated_by(shared.clock.clone()),
            program,
            ports,
        })
    }

    pub fn service(&self) -> Service {
        self.program.service
    }

    pub fn routes(&self) -> Vec<RouteDoc> {
        (self.program.routes)()
    }

    pub(crate) fn port(&self, role: PortRole) -> Option<&Port> {
        self.ports.iter().find(|(known, _)| *known == role).map(|(_, port)| port)
    }

    pub fn address(&self, role: PortRole) -> Option<SocketAddr> {
        self.port(role).map(Port::address)
    }

    pub fn status(&self) -> Status {
        self.running.lock().status.clone()
    }

    pub fn lifecycle(&self) -> broadcast::Receiver<Lifecycle> {
        self.lifecycle.subscribe()
    }

    /// What the running process has given to [`Process::provide`].
    pub fn provided<T: Clone + Send + Sync + 'static>(&self) -> Option<T> {
        self.process()?.provided()
    }

    /// Like [`Process::provide`], for what must be found while no process runs, and after a reset.
    pub fn keep<T: Clone + Send + Sync + 'static>(&self, value: T) {
        self.kept.lock().insert(value);
    }

    pub fn kept<T: Clone + Send + Sync + 'static>(&self) -> Option<T> {
        self.kept.lock().get().cloned()
    }

    /// `None` unless a process runs and has exposed them.
    pub fn controls(&self) -> Option<Arc<dyn Controls>> {
        self.process()?.controls()
    }

    pub(crate) fn process(&self) -> Option<Process> {
        self.running.lock().process.clone()
    }

    /// Boots the program, unless it is running.
    pub fn start(self: &Arc<Self>) -> Result<(), Error> {
        let process = {
            let mut running = self.running.lock();
            if running.process.is_some() {
                return Ok(());
            }
            running.pending_restart = Tasks::default();
            let Status { restarts, finished_at, .. } = running.status;
            let now = self.clock.wall();
            self.log.end_before(now);
            let started_at = Some(now);
            running.status =
                Status { running: true, restarts, started_at, finished_at, ..Status::default() };
            running.process.insert(Process::new(self.clone(), self.clock.restarted())).clone()
        };
        self.lifecycle.send(Lifecycle::Started).ok();
        self.boot(&process).inspect_err(|_| self.stop(1))
    }

    /// As `docker stop` or `docker kill`: it stays down until it is started.
    pub fn stop(&self, code: i32) {
        let ending = match code {
            0 => Ending::Stopped,
            KILLED => Ending::Killed,
            _ => Ending::Exited(code),
        };
        self.die(code, false, ending);
        let mut running = self.running.lock();
        running.status.restarting = false;
        running.pending_restart = Tasks::default();
    }

    /// The process ends by itself or by the kernel's hand, and is restarted after Docker's delay.
    pub fn crash(self: &Arc<Self>, code: i32, out_of_memory: bool) {
        let Some(uptime) = self.die(code, out_of_memory, Ending::Exited(code)) else { return };
        let mut running = self.running.lock();
        running.status.restarting = true;
        running.status.restarts += 1;
        running.restart_delay = if uptime >= UPTIME_THAT_RESETS_THE_DELAY {
            FIRST_RESTART_DELAY
        } else {
            (running.restart_delay * 2).clamp(FIRST_RESTART_DELAY, MAX_RESTART_DELAY)
        };
        let (delay, container) = (self.clock.sleep(running.restart_delay), self.clone());
        running.pending_restart.spawn(async move {
            delay.await;
            if let Err(error) = container.start() {
                container.log.line(error.to_string());
            }
        });
    }

    /// Returns the uptime of the process, if there was one.
    fn die(&self, code: i32, out_of_memory: bool, ending: Ending) -> Option<Duration> {
        let uptime = self.end_process()?;
        self.log.end_supervisor(ending);
        std::mem::take(&mut *self.connections.lock()).end();
        let status = &mut self.running.lock().status;
        (status.running, status.exit_code, status.oom_killed) = (false, code, out_of_memory);
        status.finished_at = Some(self.clock.wall());
        self.lifecycle.send(Lifecycle::Died { code, out_of_memory }).ok();
        Some(uptime)
    }

    fn end_process(&self) -> Option<Duration> {
        let process = self.running.lock().process.take()?;
        let handler = self.handler.lock().take();
        drop(handler);
        process.end();
        Some(process.clock().now())
    }

    /// Back to before the first start, but for open HTTP connections.
    pub(crate) fn rewind(self: &Arc<Self>) {
        self.end_process();
        self.forget_runs();
        self.log.clear();
        *self.hosting.lock() = Hosting::default();
        for switch in self.switches() {
            self.flip(switch, &switch.default_value());
        }
        for volume in self.files.volumes() {
            volume.rewind();
        }
    }

    pub(crate) fn forget_runs(&self) {
        *self.running.lock() = Running::default();
    }
}
