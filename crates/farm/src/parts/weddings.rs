//! The ceremonies that each player has watched since joining.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::link::Ceremony;
use crate::world::FarmerId;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Weddings(BTreeMap<FarmerId, Vec<Ceremony>>);

impl Weddings {
    pub fn watched_by(&self, id: FarmerId) -> Vec<Ceremony> {
        self.0.get(&id).cloned().unwrap_or_default()
    }

    /// Of one groom's weddings, only the last counts.
    pub fn watch(&mut self, id: FarmerId, ceremony: &Ceremony) {
        let watched = self.0.entry(id).or_default();
        watched.retain(|earlier| earlier.groom_id != ceremony.groom_id);
        watched.push(ceremony.clone());
    }

    pub fn forget(&mut self, id: FarmerId) {
        self.0.remove(&id);
    }
}
