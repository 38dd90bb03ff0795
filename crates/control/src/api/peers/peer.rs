//! Another container's control API, and its twin here.

use super::stubs::Copies;
use crate::{
    Client, ClientError,
    views::{Advance, Calls, Lines, PutRules, SetSwitch},
};
use observations::Ledger;
use parking_lot::Mutex;
use runtime::{
    Call, CallFilter, Cites, Container, ContainerSpec, Controls, Env, Error, Files, Port, PortRole,
    Process, Program, Shared,
    switch::{Declaration, Holds},
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Map, Value};
use std::{collections::BTreeMap, net::Ipv4Addr, sync::Arc, time::Duration};
use tokio::sync::Notify;

/// A paused container accepts and never answers, and must not hold up the others for long.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Known {
    /// The values that peer and twin last agreed on. A missing one is the default.
    switches: Mutex<BTreeMap<&'static str, String>>,
    state: Mutex<Map<String, Value>>,
    last_call: Mutex<Option<Call>>,
    flipped: Notify,
}

impl Controls for Known {
    fn state(&self) -> Map<String, Value> {
        self.state.lock().clone()
    }
}

pub(super) struct Peer {
    pub twin: Arc<Container>,
    client: Client,
    known: Arc<Known>,
    stubs: Copies,
}

impl Peer {
    pub fn new(
        shared: &Arc<Shared>,
        name: String,
        program: Program,
        client: Client,
    ) -> Result<Self, Error> {
        let known = Arc::<Known>::default();
        let exposed = known.clone();
        let boot = Box::new(move |process: &Process| {
            let known = exposed.clone();
            process.on_any_switch(move |_, _| known.flipped.notify_one());
            process.expose(exposed.clone());
            Ok(())
        });
        // It is never opened, but gives the twin the switches of the wire.
        let ports = vec![(PortRole::Api, Port::reserve((Ipv4Addr::LOCALHOST, 0).into())?)];
        let (program, env, files) = (Program { boot, ..program }, Env::default(), Files::default());
        let twin = Container::new(shared, ContainerSpec { name, program, env, files, ports });
        Ok(Self { twin, client: client.within(PATIENCE), known, stubs: Copies::default() })
    }

    pub fn unreachable(&self, error: ClientError) -> Error {
        Error::Refused(format!("{}: {error}", self.twin.name))
    }

    pub async fn set(&self, switch: &'static Declaration, value: &str) -> Result<(), ClientError> {
        if switch.holds == Holds::Rules {
            let body = serde_json::to_vec(&PutRules { value: value.into() }).expect("it is text");
            let path = format!("/switches/{}/rules", switch.name);
            self.client.call::<IgnoredAny>(hyper::Method::PUT, &path, body.into()).await?;
        } else {
            let body = SetSwitch { value: value.into(), only: None, lasting: None };
            self.client.set(switch.name, &body).await?;
        }
        self.known.switches.lock().insert(switch.name, value.into());
        Ok(())
    }

    /// The twin's own reset must follow.
    pub async fn reset(&self) -> Result<(), ClientError> {
        self.client.post::<IgnoredAny>("/reset", &()).await?;
        self.known.switches.lock().clear();
        Ok(())
    }

    pub async fn advance(&self, by: &Advance) -> Result<IgnoredAny, ClientError> {
        self.client.waiting(5 * PATIENCE).post("/clock/advance", by).await
    }

    pub async fn log(&self) -> Result<Vec<String>, ClientError> {
        let query = [("service", self.twin.service().name())];
        Ok(self.client.get::<Lines>("/logs", &query).await?.lines)
    }

    /// Waits until there may be something to catch up on.
    pub async fn news(&self) -> Result<(), ClientError> {
        let after = self.known.last_call.lock().as_ref().map_or(0, |call| call.seq);
        let filter = CallFilter { after, ..CallFilter::default() };
        let patient = self.client.waiting(crate::api::routes::LONG_POLL);
        tokio::select! {
            calls = patient.get::<IgnoredAny>("/calls/next", &filter) => calls.map(drop),
            () = self.known.flipped.notified() => Ok(()),
            () = self.stubs.outdated(&self.twin.shared.stubs, self.twin.service()) => Ok(()),
        }
    }

    fn is_flipped_here(&self, switch: &Declaration) -> bool {
        let agreed = self.known.switches.lock();
        self.twin.switch_value(switch).text()
            != agreed.get(switch.name).map_or(switch.default, String::as_str)
    }

    /// Sends what was flipped here, and takes over what has happened there.
    pub async fn catch_up(&self) -> Result<(), ClientError> {
        #[derive(Deserialize)]
        struct State {
            switches: BTreeMap<String, String>,
            #[serde(alias = "steam", alias = "client")]
            own: Map<String, Value>,
        }
        let switches: Vec<_> = self.twin.switches().collect();
        for switch in &switches {
            if self.is_flipped_here(switch) {
                self.set(switch, self.twin.switch_value(switch).text()).await?;
            }
        }
        let state = self.client.get::<State>("/state", &()).await;
        let State { switches: mut values, own } =
            state.inspect_err(|_| self.known.state.lock().clear())?;
        *self.known.state.lock() = own;
        for switch in switches {
            // A peer of another version may have a value that this one cannot read.
            if let Some(text) = values.remove(switch.name).filter(|_| !self.is_flipped_here(switch))
                && let Ok(value) = switch.read(&text)
            {
                if switch.holds == Holds::Rules {
                    self.twin.adopt_rules(switch, &value);
                } else {
                    self.twin.flip(switch, &value);
                }
                self.known.switches.lock().insert(switch.name, value.text().into());
            }
        }
        self.stubs.catch_up(&self.twin.shared.stubs, self.twin.service(), &self.client).await?;
        self.copy_calls().await
    }

    async fn calls_after(&self, after: u64) -> Result<Vec<Call>, ClientError> {
        let filter = CallFilter { after, ..CallFilter::default() };
        Ok(self.client.get::<Calls>("/calls", &filter).await?.calls)
    }

    async fn copy_calls(&self) -> Result<(), ClientError> {
        #[derive(Deserialize)]
        struct Now {
            now_ms: u64,
        }
        // If the last copied call is gone, the peer has restarted or was reset, and all that it has is new.
        let last = self.known.last_call.lock().clone();
        let mut calls = self.calls_after(last.as_ref().map_or(0, |call| call.seq - 1)).await?;
        match &last {
            Some(last) if calls.first().is_some_and(|first| is_same(first, last)) => {
                drop(calls.remove(0))
            }
            Some(_) => {
                *self.known.last_call.lock() = None;
                calls = self.calls_after(0).await?;
            }
            None => {}
        }
        let Some(newest) = calls.last().cloned() else { return Ok(()) };
        let Now { now_ms } = self.client.get("/flips", &()).await?;
        let Shared { clock, journal, .. } = &*self.twin.shared;
        for call in calls {
            let age = Duration::from_millis(now_ms.saturating_sub(call.at_ms));
            let cites: Vec<_> = call.behaviours.iter().filter_map(|id| cited(id)).collect();
            journal.push(call.into_entry(clock.now().saturating_sub(age), cites));
        }
        *self.known.last_call.lock() = Some(newest);
        Ok(())
    }
}

/// Contents are no guide: they age, and a secret that is learnt later is masked in them.
fn is_same(a: &Call, b: &Call) -> bool {
    (a.seq, a.at_ms, &a.method, &a.path, a.status) == (b.seq, b.at_ms, &b.method, &b.path, b.status)
}

/// Leaks one word for each behaviour of the ledger, at most.
fn cited(id: &str) -> Option<Cites> {
    static MADE: Mutex<BTreeMap<&str, Cites>> = Mutex::new(BTreeMap::new());
    let id = Ledger::embedded().get(id)?.id.as_str();
    Some(*MADE.lock().entry(id).or_insert_with(|| Cites::from_macro(Box::leak(Box::new([id])))))
}
