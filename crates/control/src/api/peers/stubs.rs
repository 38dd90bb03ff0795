//! The stubs for a peer's service: listed here, and at work there.

use crate::{Client, ClientError, views};
use parking_lot::Mutex;
use runtime::{ActiveStub, Service, Stubs};
use std::collections::BTreeMap;

/// What the peer last said of each stub, by its id here.
#[derive(Default)]
pub(super) struct Copies(Mutex<BTreeMap<u64, ActiveStub>>);

impl Copies {
    /// Resolves when a stub has come or gone here, and the peer does not know.
    pub async fn outdated(&self, stubs: &Stubs, service: Service) {
        loop {
            let changed = stubs.changed();
            if !self.0.lock().keys().eq(&stubs.ids(service)) {
                return;
            }
            changed.await;
        }
    }

    pub async fn catch_up(
        &self,
        stubs: &Stubs,
        service: Service,
        client: &Client,
    ) -> Result<(), ClientError> {
        if !self.0.lock().is_empty() {
            let views::Stubs { stubs: there } = client.get("/stubs", &()).await?;
            self.0.lock().retain(|&id, copy| {
                let now = there.iter().find(|it| it.id == copy.id && it.stub == copy.stub);
                match now {
                    Some(now) if now.hits > copy.hits => {
                        stubs.count(id, now.hits - std::mem::replace(&mut copy.hits, now.hits));
                    }
                    Some(_) => {}
                    None => drop(stubs.remove(id)),
                }
                now.is_some()
            });
        }
        let here = stubs.ids(service);
        let copied: Vec<_> = self.0.lock().iter().map(|(&id, copy)| (id, copy.id)).collect();
        for (id, there) in copied.iter().filter(|(id, _)| !here.contains(id)) {
            client.remove_stub(*there).await?;
            self.0.lock().remove(id);
        }
        for id in here.into_iter().filter(|id| copied.iter().all(|(known, _)| known != id)) {
            let Some(active) = stubs.get(id) else { continue };
            let copy = client.post("/stubs", &active.stub).await?;
            self.0.lock().insert(id, copy);
        }
        Ok(())
    }
}
