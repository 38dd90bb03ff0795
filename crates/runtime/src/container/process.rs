//! One run of a fake: its handle on the outside. All that it spawns, opens or attaches ends with it.

use super::{connection::take_connection, http_calls::Spare};
use crate::{
    Cites, Clock, Container, Controls, Env, Error, Files, Gated, PortRole, Shared,
    descriptors::Headroom,
    http::{Dialect, Handler},
    journal::{Entry, Input},
    port::{self, accept_all},
    switch::{About, Declaration, Seam, Switch, Value},
    tasks::Tasks,
};
use hyper::http::Extensions;
use parking_lot::Mutex;
use std::{collections::BTreeMap, io, net::SocketAddr, sync::Arc};
use tokio::net::{TcpStream, ToSocketAddrs};

type Listener = Arc<dyn Fn(&Declaration, &Value) + Send + Sync>;

struct Run {
    container: Arc<Container>,
    env: Option<Arc<Env>>,
    clock: Clock,
    tasks: Tasks,
    listeners: Mutex<Vec<Listener>>,
    /// By the name of the switch whose next flip ends them.
    until_flip: Mutex<BTreeMap<&'static str, Tasks>>,
    controls: Mutex<Option<Arc<dyn Controls>>>,
    provided: Mutex<Extensions>,
    spare: Mutex<Option<Spare>>,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Process(Arc<Run>);

/// An open port. Dropping this does not close it.
pub struct Listening(tokio::sync::oneshot::Sender<()>);

impl Listening {
    /// Refuses new callers. Open connections stay.
    pub fn close(self) {
        self.0.send(()).ok();
    }
}

impl Process {
    pub(crate) fn new(container: Arc<Container>, clock: Clock) -> Self {
        let env = container.hosting.lock().env.clone();
        let run = Run {
            container,
            env,
            clock,
            tasks: Tasks::default(),
            listeners: Mutex::default(),
            until_flip: Mutex::default(),
            controls: Mutex::default(),
            provided: Mutex::default(),
            spare: Mutex::default(),
        };
        Self(Arc::new(run))
    }

    pub fn container(&self) -> &Arc<Container> {
        &self.0.container
    }

    /// The seed, the build, the journal and the secrets.
    pub fn shared(&self) -> &Shared {
        &self.0.container.shared
    }

    pub fn env(&self) -> &Env {
        self.0.env.as_deref().unwrap_or(&self.0.container.env)
    }

    pub fn files(&self) -> &Files {
        &self.0.container.files
    }

    /// Its zero is this run's boot.
    pub fn clock(&self) -> &Clock {
        &self.0.clock
    }

    /// Prints to the container's output.
    pub fn log(&self, line: impl AsRef<str>) {
        self.0.container.log.line(line);
    }

    /// False after an exit, a stop or a reset. A request that was under way may still hold the old state.
    pub fn is_running(&self) -> bool {
        !self.0.tasks.is_ended()
    }

    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.0.tasks.spawn(work);
    }

    /// Exits as the real service would. The container's restart policy takes it from there.
    pub fn exit(&self, code: i32) {
        if self.is_running() {
            self.0.container.crash(code, false);
        }
    }

    /// The fault that is on now, if any. It is for a boot, which has nothing yet to attach a seam to.
    pub fn switch<S: Switch>(&self) -> Option<S> {
        self.0.container.switch()
    }

    /// Attaches a seam. It is called now if the fault is on, and again at each change.
    pub fn on_switch<S: Switch>(&self, seam: impl Fn(Option<&S>) + Send + Sync + 'static) {
        debug_assert!(self.0.container.holds(&S::ABOUT), "{} is not declared", S::ABOUT.name);
        self.on_any_switch(move |switch, value| {
            if switch.name == S::ABOUT.name {
                seam(value.fault());
            }
        });
    }

    /// [`Self::on_switch`] for each of the seams that [`switches!`](crate::switches!) has listed.
    pub fn attach<Fake: Send + Sync>(&self, seams: &'static [Seam<Fake>], fake: Fake) {
        self.on_any_switch(move |switch, value| Seam::tell(seams, &fake, switch.name, value));
    }

    /// [`Self::on_switch`] for every switch of the container, in the order of their declarations.
    pub fn on_any_switch(&self, listener: impl Fn(&Declaration, &Value) + Send + Sync + 'static) {
        self.add_listener(Arc::new(listener));
    }

    fn add_listener(&self, listener: Listener) {
        let container = &self.0.container;
        for switch in container.switches() {
            let value = container.switch_value(switch);
            if value.is_fault() {
                listener(switch, &value);
            }
        }
        if self.is_running() {
            self.0.listeners.lock().push(listener);
        }
    }

    /// Like [`Self::spawn`], for work that also ends when the switch next changes.
    pub fn spawn_until_flip(
        &self,
        switch: &About,
        work: impl Future<Output = ()> + Send + 'static,
    ) {
        if self.is_running() {
            self.0.until_flip.lock().entry(switch.name).or_default().spawn(work);
        }
    }

    pub fn expose(&self, controls: Arc<dyn Controls>) {
        if self.is_running() {
            *self.0.controls.lock() = Some(controls);
        }
    }

    /// Offers a value to those who know its type, until the process ends. See [`Container::provided`].
    pub fn provide<T: Clone + Send + Sync + 'static>(&self, value: T) {
        if self.is_running() {
            self.0.provided.lock().insert(value);
        }
    }

    pub(crate) fn provided<T: Clone + Send + Sync + 'static>(&self) -> Option<T> {
        self.0.provided.lock().get().cloned()
    }

    /// Journals an input that is not an HTTP request and has no contents, such as a console line.
    pub fn journal(
        &self,
        method: &str,
        path: &str,
        status: u16,
        cites: impl IntoIterator<Item = Cites>,
    ) {
        let mut entry = self.entry(Input { method, path, ..Input::default() });
        (entry.status, entry.cites) = (status, cites.into_iter().collect());
        self.shared().journal.push(entry);
    }

    /// Begins the journal's entry for an input that arrives now.
    pub fn entry(&self, input: Input) -> Entry {
        Entry::new(self.0.container.service(), self.shared().clock.now(), input)
    }

    /// Opens the API port and answers HTTP on it.
    pub fn serve_http(
        &self,
        dialect: &'static dyn Dialect,
        handler: Arc<dyn Handler>,
    ) -> Result<Listening, Error> {
        let listener = self.open(PortRole::Api)?;
        let container = self.0.container.clone();
        *container.handler.lock() = self.is_running().then_some(handler);
        let clock = self.0.clock.clone();
        let open = Arc::new(());
        container.hosting.lock().api_listener = Arc::downgrade(&open);
        Ok(self.accept(PortRole::Api, listener, move |stream, peer| {
            let _held_by_the_listener = &open;
            take_connection(&container, &clock, dialect, stream, peer)
        }))
    }

    /// Opens a port, and runs `serve` as a task for each connection.
    pub fn listen<F>(
        &self,
        role: PortRole,
        serve: impl Fn(Gated, SocketAddr) -> F + Send + 'static,
    ) -> Result<Listening, Error>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let process = self.clone();
        Ok(self.accept(role, self.open(role)?, move |stream, peer| {
            process.spawn(serve(process.gated(stream), peer))
        }))
    }

    /// Connects to another fake.
    pub async fn connect(&self, address: impl ToSocketAddrs) -> io::Result<Gated> {
        let _call = self.0.clock.call_in_flight();
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        self.0.clock.note_activity();
        Ok(self.gated(stream))
    }

    /// Makes any stream stall while the host sleeps.
    pub fn gated<S: Unpin>(&self, stream: S) -> Gated<S> {
        Gated::new(stream, self.0.container.gate.clone(), Some(self.0.clock.clone()))
    }

    fn open(&self, role: PortRole) -> Result<port::Listener, Error> {
        let container = &self.0.container;
        let port = container
            .port(role)
            .ok_or_else(|| Error::Refused(format!("{} has no {role:?} port", container.name)))?;
        port.listen().map_err(|error| {
            Error::Refused(format!("cannot listen on {}: {error}", port.address()))
        })
    }

    fn accept(
        &self,
        role: PortRole,
        listener: port::Listener,
        mut take: impl FnMut(TcpStream, SocketAddr) + Send + 'static,
    ) -> Listening {
        let container = self.0.container.clone();
        let mut refusing = container.refusing.subscribe();
        let serve = async move {
            let mut listener = Some(listener);
            while let Some(open) = listener {
                let admit = |stream, peer| {
                    if container.admits(role, peer) {
                        take(stream, peer)
                    }
                };
                tokio::select! {
                    biased;
                    _ = refusing.wait_for(|&refusing| refusing) => {}
                    () = accept_all(open, Headroom::OF_A_FAKE, admit) => {}
                }
                refusing.wait_for(|&refusing| !refusing).await.ok();
                listener = container.port(role).and_then(|port| {
                    port.listen()
                        .inspect_err(|error| tracing::warn!("cannot listen again: {error}"))
                        .ok()
                });
            }
        };
        let (close, closed) = tokio::sync::oneshot::channel();
        self.spawn(async move {
            tokio::select! {
                Ok(()) = closed => {}
                () = serve => {}
            }
        });
        Listening(close)
    }

    pub(crate) fn spare(&self) -> &Mutex<Option<Spare>> {
        &self.0.spare
    }

    pub(crate) fn controls(&self) -> Option<Arc<dyn Controls>> {
        self.0.controls.lock().clone()
    }

    pub(crate) fn tell_seams(&self, switch: &Declaration, value: &Value) {
        let ended = self.0.until_flip.lock().remove(switch.name);
        drop(ended);
        let listeners = self.0.listeners.lock().clone();
        for listener in listeners {
            listener(switch, value);
        }
    }

    /// Drops all that holds the fake's state, which in turn holds this process.
    pub(crate) fn end(&self) {
        self.0.tasks.end();
        let listeners = std::mem::take(&mut *self.0.listeners.lock());
        let until_flip = std::mem::take(&mut *self.0.until_flip.lock());
        let controls = self.0.controls.lock().take();
        let provided = std::mem::take(&mut *self.0.provided.lock());
        drop((provided, listeners, until_flip, controls));
    }
}
