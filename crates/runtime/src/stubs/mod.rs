//! Stubs: answers that a test has replaced or patched. Of those that match a request, the newest wins.

mod merge;
mod stub;

pub use stub::Stub;

use crate::{
    Error, Service,
    http::{Reply, StatusCode, header},
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};
use tokio::sync::Notify;

const JSON: &str = "application/json";
const MAX_STUBS: usize = 1000;
const MAX_BYTES_IN_ALL: usize = 16 << 20;

/// A stub that has been added, and is not spent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[warn(missing_docs)]
pub struct ActiveStub {
    /// Counts from 1, and is never given twice.
    pub id: u64,
    /// With its service filled in.
    #[serde(flatten)]
    pub stub: Stub,
    /// How many answers it has given.
    pub hits: u64,
}

/// One line, which is safe on a terminal.
impl fmt::Display for ActiveStub {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { id, stub, hits } = self;
        let of = stub.times.map(|times| format!(" of {times}")).unwrap_or_default();
        let service = stub.service.map_or("", Service::name);
        write!(formatter, "{id:>3} {service:<6} {stub} (used {hits}{of})")
    }
}

#[derive(Default)]
struct List {
    /// Oldest first, each with its size.
    stubs: Vec<(ActiveStub, usize)>,
    last_id: u64,
}

impl List {
    fn all(&self) -> impl DoubleEndedIterator<Item = &ActiveStub> {
        self.stubs.iter().map(|(active, _)| active)
    }

    fn newest_first(
        &self,
        service: Service,
        method: &str,
        path: &str,
    ) -> impl Iterator<Item = &ActiveStub> {
        let stubs = self.all().rev();
        stubs.filter(move |it| it.stub.service == Some(service) && it.stub.matches(method, path))
    }
}

/// A deployment's stubs.
#[derive(Default)]
pub struct Stubs {
    list: Mutex<List>,
    /// All that a request reads while there are none.
    any: AtomicBool,
    changed: Notify,
}

impl Stubs {
    pub(crate) fn add(&self, stub: Stub) -> Result<ActiveStub, Error> {
        let size = stub.size();
        self.change(|list| {
            let taken: usize = list.stubs.iter().map(|(_, size)| size).sum();
            if list.stubs.len() >= MAX_STUBS || taken + size > MAX_BYTES_IN_ALL {
                return Err(Error::Refused(format!(
                    "a stack holds at most {MAX_STUBS} stubs, of {} MiB in all; clear some first",
                    MAX_BYTES_IN_ALL >> 20
                )));
            }
            list.last_id += 1;
            let active = ActiveStub { id: list.last_id, stub, hits: 0 };
            list.stubs.push((active.clone(), size));
            Ok(active)
        })
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<ActiveStub> {
        self.list.lock().all().cloned().collect()
    }

    pub fn ids(&self, service: Service) -> Vec<u64> {
        let list = self.list.lock();
        list.all().filter(|it| it.stub.service == Some(service)).map(|it| it.id).collect()
    }

    pub fn get(&self, id: u64) -> Option<ActiveStub> {
        self.list.lock().all().find(|active| active.id == id).cloned()
    }

    pub fn remove(&self, id: u64) -> Result<ActiveStub, Error> {
        self.change(|list| {
            let at = list.stubs.iter().position(|(active, _)| active.id == id);
            Ok(list.stubs.remove(at.ok_or(Error::NoSuchStub(id))?).0)
        })
    }

    /// Returns those that were there.
    pub fn clear(&self) -> Vec<ActiveStub> {
        self.change(|list| list.stubs.drain(..).map(|(active, _)| active).collect())
    }

    /// Counts answers that a stub has given. It is gone once they reach its `times`.
    pub fn count(&self, id: u64, hits: u64) {
        self.change(|list| {
            list.stubs.retain_mut(|(active, _)| {
                if active.id == id {
                    active.hits += hits;
                }
                active.stub.times.is_none_or(|times| active.hits < times)
            });
        });
    }

    /// Resolves at the first change after this call.
    pub fn changed(&self) -> impl Future<Output = ()> {
        self.changed.notified()
    }

    fn change<T>(&self, change: impl FnOnce(&mut List) -> T) -> T {
        let mut list = self.list.lock();
        let outcome = change(&mut list);
        self.any.store(!list.stubs.is_empty(), Relaxed);
        self.changed.notify_waiters();
        outcome
    }

    pub(crate) fn any(&self) -> bool {
        self.any.load(Relaxed)
    }

    /// The answer in the service's place, unless the stub that wins is a patch. `dress` adds the service's headers.
    pub(crate) fn replacement(
        &self,
        service: Service,
        method: &str,
        path: &str,
        dress: impl FnOnce(Reply) -> Reply,
    ) -> Option<Reply> {
        let winner = self.list.lock().newest_first(service, method, path).next().cloned();
        let ActiveStub { id, mut stub, .. } = winner.filter(|it| it.stub.merge.is_none())?;
        self.count(id, 1);
        let mut reply = Reply::new(StatusCode::OK);
        if let Some(body) = stub.body.take() {
            let is_json = body.trim_start().starts_with(['{', '[']);
            reply = reply.body(if is_json { JSON } else { "text/plain; charset=utf-8" }, body);
        }
        let mut reply = dress(reply);
        stamp(&stub, &mut reply);
        Some(reply)
    }

    /// A refusal goes out as it is and spends nothing, so a patch never hides a wrong key.
    pub(crate) fn patch(&self, service: Service, method: &str, path: &str, reply: &mut Reply) {
        let is_patch = |active: &&ActiveStub| active.stub.merge.is_some();
        let winner = self.list.lock().newest_first(service, method, path).find(is_patch).cloned();
        if let Some(ActiveStub { id, stub, .. }) = winner.filter(|_| reply.status.is_success())
            && let Some(body) = stub.merge.as_ref().and_then(|it| merge::patched(&reply.body, it))
        {
            self.count(id, 1);
            if let Some(length) = reply.headers.get_mut(header::CONTENT_LENGTH) {
                *length = body.len().into();
            }
            reply.body = body.into();
            stamp(&stub, reply);
        }
    }
}

fn stamp(stub: &Stub, reply: &mut Reply) {
    reply.stubbed = true;
    reply.status = stub.status.and_then(|status| status.try_into().ok()).unwrap_or(reply.status);
    for (name, value) in &stub.headers {
        if let (Ok(name), Ok(value)) = (header::HeaderName::try_from(name), value.try_into()) {
            reply.headers.insert(name, value);
        }
    }
}
