//! The containers that share a clock and a journal, and all that a user can do to them.

use crate::{
    Clock, Container, Error, Interruption, Service, Shared,
    switch::{self, Declaration, Holds, Switch},
    tasks::Tasks,
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};
use tokio::task::AbortHandle;

pub const MAX_ADVANCE: Duration = Duration::from_secs(366 * 24 * 3600);

/// A switch and the value to give it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[warn(missing_docs)]
pub struct Setting {
    /// The switch's name, in any letter case.
    pub name: String,
    /// The value, with its parameters.
    pub value: String,
    /// Leaves the other services as they are.
    pub only: Option<Service>,
    /// Goes back to the earlier value after this long on the fake's clock.
    pub lasting: Option<Duration>,
}

impl Setting {
    /// For every service that has the switch, until it is set again.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), ..Self::default() }
    }

    /// Leaves the other services as they are.
    #[must_use]
    pub fn only(self, service: Service) -> Self {
        Self { only: Some(service), ..self }
    }

    /// Goes back to the earlier value after this long on the fake's clock.
    #[must_use]
    pub fn lasting(self, duration: Duration) -> Self {
        Self { lasting: Some(duration), ..self }
    }
}

impl<S: Switch> From<S> for Setting {
    fn from(fault: S) -> Self {
        Self::new(S::ABOUT.name, fault.print().to_string())
    }
}

impl std::str::FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, value) = text.split_once('=').ok_or_else(|| {
            Error::Usage(format!("expected NAME=VALUE, such as steam=off, not {text:?}"))
        })?;
        Ok(Self::new(name.trim(), value.trim()))
    }
}

/// A timed setting's way back.
struct Revert {
    to: switch::Value,
    timer: AbortHandle,
}

/// A jump also ends when it is cut short, or its future is dropped.
struct Jumping<'a>(&'a Deployment);

impl Drop for Jumping<'_> {
    fn drop(&mut self) {
        self.0.end_jump();
    }
}

pub struct Deployment {
    pub shared: Arc<Shared>,
    /// In the order in which they start.
    pub containers: Vec<Arc<Container>>,
    at_start: Vec<Setting>,
    since_start: Mutex<Clock>,
    /// By container name and switch name.
    reverts: Mutex<BTreeMap<(String, &'static str), Revert>>,
    /// The timers that each take one rule away.
    pub(crate) expiries: Mutex<Tasks>,
}

impl Deployment {
    /// Sets the switches, boots the containers in order, and returns once they have finished talking.
    pub async fn start(
        shared: Arc<Shared>,
        containers: Vec<Arc<Container>>,
        at_start: Vec<Setting>,
    ) -> Result<Arc<Self>, Error> {
        for volume in containers.iter().flat_map(|container| container.files.volumes()) {
            volume.checkpoint();
        }
        for container in &containers {
            container.neighbours.set(containers.iter().map(Arc::downgrade).collect()).ok();
        }
        let since_start = Mutex::new(shared.clock.clone());
        let deployment = Arc::new(Self {
            shared,
            containers,
            at_start,
            since_start,
            reverts: Mutex::default(),
            expiries: Mutex::default(),
        });
        deployment.boot().await.inspect_err(|_| deployment.stop())?;
        Ok(deployment)
    }

    async fn boot(&self) -> Result<(), Error> {
        self.at_start.iter().try_for_each(|setting| self.apply(setting))?;
        for container in &self.containers {
            container.start()?;
            // The next container may call this one at once, and a task may still have to open its port.
            tokio::task::yield_now().await;
        }
        self.shared.clock.settle().await;
        self.shared.journal.note_boot_ended();
        self.shared.check_record()
    }

    pub fn stop(&self) {
        self.shared.clock.interrupt(Interruption::Stop);
        self.end_jump();
        self.cancel_reverts();
        for container in &self.containers {
            container.stop(0);
        }
    }

    /// Back to the state right after `start`, on the same ports.
    pub async fn reset(&self) -> Result<(), Error> {
        self.shared.clock.interrupt(Interruption::Reset);
        self.cancel_reverts();
        for container in self.containers.iter().rev() {
            container.rewind();
        }
        self.shared.clock.settle().await;
        self.shared.journal.clear();
        self.shared.chat.clear();
        self.shared.stubs.clear();
        self.shared.flips.clear();
        self.shared.resets.fetch_add(1, Relaxed);
        self.shared.clock.rejoin_the_real_date();
        *self.since_start.lock() = self.shared.clock.restarted();
        let booted = self.boot().await;
        for container in &self.containers {
            for volume in container.files.volumes() {
                volume.release();
            }
        }
        booted
    }

    pub fn container(&self, service: Service) -> Option<&Arc<Container>> {
        self.containers.iter().find(|container| container.service() == service)
    }

    /// Every switch, once.
    pub fn switches(&self) -> Vec<&'static Declaration> {
        let all = self.containers.iter().flat_map(|container| container.switches());
        all.map(|switch| (switch.name, switch)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The containers that have a switch.
    pub fn holders(&self, switch: &Declaration) -> impl Iterator<Item = &Arc<Container>> {
        self.containers.iter().filter(|container| container.holds(switch))
    }

    /// Where services differ, the value that is not the default.
    pub fn current(&self, switch: &Declaration) -> switch::Value {
        let mut values = self.holders(switch).map(|container| container.switch_value(switch));
        values.find(switch::Value::is_fault).unwrap_or_else(|| switch.default_value())
    }

    /// Returns once the effect is visible to the next request.
    pub async fn set(&self, setting: &Setting) -> Result<(), Error> {
        self.apply(setting)?;
        self.shared.clock.settle().await;
        Ok(())
    }

    pub fn switch(&self, name: &str) -> Result<&'static Declaration, Error> {
        let mut all = self.containers.iter().flat_map(|container| container.switches());
        all.find(|switch| switch.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = self.switches().iter().map(|switch| switch.name).collect();
            Error::UnknownSwitch { name: name.into(), known }
        })
    }

    /// Finds the switch and checks the setting against it, without changing anything.
    pub fn check(&self, setting: &Setting) -> Result<(&'static Declaration, switch::Value), Error> {
        let switch = self.switch(&setting.name)?;
        if let Some(only) = setting
            .only
            .filter(|&only| !self.holders(switch).any(|holder| holder.service() == only))
        {
            let mut services: Vec<_> =
                self.holders(switch).map(|holder| holder.service().name()).collect();
            services.dedup();
            return Err(Error::Usage(format!(
                "{only} has no switch {}; it acts on {}",
                switch.name,
                services.join(", ")
            )));
        }
        Ok((switch, switch.read(&setting.value)?))
    }

    pub fn apply(&self, setting: &Setting) -> Result<(), Error> {
        let (switch, value) = self.check(setting)?;
        tracing::info!("{:<8} | {} {}", "switch", switch.name, value.text());
        let addressed = self
            .holders(switch)
            .filter(|holder| setting.only.is_none_or(|only| only == holder.service()));
        if switch.holds == Holds::Rules && value.is_fault() {
            return self.add_rules(addressed, switch, &value, setting.lasting);
        }
        if value.is_fault() {
            self.shared.journal.note_fault(switch.cites);
        }
        for container in addressed {
            let key = (container.name.clone(), switch.name);
            let pending =
                self.reverts.lock().remove(&key).filter(|revert| !revert.timer.is_finished());
            let pending = pending.inspect(|revert| revert.timer.abort());
            if let Some(duration) = setting.lasting {
                // A second timed setting must not make the first one permanent.
                let now = container.switch_value(switch);
                let to = match pending {
                    Some(revert) if switch.holds == Holds::Rules => {
                        switch.value_of([revert.to.rules(), now.rules()].concat())
                    }
                    pending => pending.map_or(now, |revert| revert.to),
                };
                let (wait, container, back) =
                    (self.shared.clock.sleep(duration), container.clone(), to.clone());
                let timer = tokio::spawn(async move {
                    wait.await;
                    container.revert(switch, &back);
                });
                self.reverts.lock().insert(key, Revert { to, timer: timer.abort_handle() });
            }
            container.flip(switch, &value);
        }
        Ok(())
    }

    fn cancel_reverts(&self) {
        *self.expiries.lock() = Tasks::default();
        for revert in std::mem::take(&mut *self.reverts.lock()).values() {
            revert.timer.abort();
        }
    }

    pub async fn advance(&self, duration: Duration) -> Result<(), Error> {
        self.check_jump(duration)?;
        let jumping = Jumping(self);
        self.shared.clock.jump(duration, || self.max_jump()).await?;
        drop(jumping);
        self.shared.check_record()
    }

    pub fn check_jump(&self, duration: Duration) -> Result<(), Error> {
        if duration > MAX_ADVANCE {
            return Err(Error::JumpTooLong { limit: MAX_ADVANCE, farm_runs: false });
        }
        let exceeded = self.max_jump().filter(|limit| duration > *limit);
        exceeded.map_or(Ok(()), |limit| Err(Error::JumpTooLong { limit, farm_runs: true }))
    }

    fn end_jump(&self) {
        if let Some(server) = self.container(Service::Server).and_then(|it| it.controls()) {
            server.end_jump();
        }
    }

    fn max_jump(&self) -> Option<Duration> {
        self.container(Service::Server)?.controls()?.max_jump()
    }

    /// What the service's containers have printed.
    pub fn log(&self, service: Service) -> Vec<String> {
        let containers = self.containers.iter().filter(|container| container.service() == service);
        containers.flat_map(|container| container.log.of_the_program(0)).collect()
    }

    /// The farm, the switches and the clock.
    pub fn state(&self) -> Value {
        let mut state = serde_json::Map::new();
        state.insert("build".into(), json!(self.shared.build));
        state.insert("seed".into(), json!(self.shared.seed));
        let elapsed_ms = self.since_start.lock().now().as_millis() as u64;
        state.insert(
            "clock".into(),
            json!({ "mode": self.shared.clock.mode(), "elapsed_ms": elapsed_ms }),
        );
        let switches = self
            .switches()
            .into_iter()
            .map(|switch| (switch.name.to_owned(), json!(self.current(switch).text())));
        state.insert("switches".into(), Value::Object(switches.collect()));
        let flipped = self.switches().into_iter().filter(|switch| self.current(switch).is_fault());
        state.insert(
            "flipped".into(),
            flipped
                .map(|switch| format!("{}={}", switch.name, self.current(switch).text()))
                .collect(),
        );
        for container in &self.containers {
            let part = container.controls().map(|controls| controls.state()).unwrap_or_default();
            match container.service() {
                Service::Server => state.extend(part),
                _ => drop(state.insert(container.name.clone(), part.into())),
            }
        }
        state.into()
    }
}
