//! Changes to who lives where.

use std::collections::BTreeSet;

use super::World;
use super::cabin::Cabin;
use super::farmer::{Farmer, FarmerId, HOST_NAME, Identity, Ownership};
use super::host_swap::{HostSwap, PendingSwap};

impl World {
    /// Moves a farmhand into a cabin whose slot has no character, and drops that slot.
    pub(crate) fn take_over_free_cabin(&mut self, id: FarmerId) -> Option<String> {
        let is_free = |slot: &&Farmer| !slot.customized && slot.id != id;
        let slot = (self.farmhands.iter().filter(is_free))
            .find_map(|slot| self.cabins.of(slot.id).map(|_| slot.id))?;
        self.farmhands.retain(|farmhand| farmhand.id != slot);
        let indoors = self.cabins.hand_over(slot, id)?;
        self.farmer_mut(id)?.home.clone_from(&indoors);
        Some(indoors)
    }

    /// Removes a cabin and its farmhand, and gives both.
    pub(crate) fn tear_down(&mut self, indoors: &str) -> Option<(Cabin, Option<Farmer>)> {
        let cabin = self.cabins.remove(indoors)?;
        let owner = self.farmhands.extract_if(.., |hand| Some(hand.id) == cabin.owner).next();
        for farmhand in &mut self.farmhands {
            if farmhand.last_sleep_location == indoors {
                farmhand.last_sleep_location.clear();
            }
            if farmhand.place.location == indoors {
                farmhand.wake_up_at_home();
            }
        }
        Some((cabin, owner))
    }

    /// The new host keeps what the world's state hangs on, and nothing personal.
    pub(crate) fn demote_host(&mut self, new_id: FarmerId, identity: Identity) {
        let blank = Farmer {
            id: new_id,
            name: HOST_NAME.to_owned(),
            user_id: String::new(),
            ownership: Ownership::None,
            last_sleep_location: String::new(),
            house_upgrade_level: 0,
            spouse: None,
            ..self.host.clone()
        };
        let owner = std::mem::replace(&mut self.host, blank);
        self.host_swap = HostSwap::new(true, Some(PendingSwap { owner: owner.id, identity }));
        self.farmhands.push(Farmer { customized: true, user_id: String::new(), ..owner });
    }

    /// Where farmers share an id, each later one gets a free id, and keeps the cabin next in line.
    pub fn renumber_twins(&mut self) {
        let mut taken: BTreeSet<_> = self.farmers().map(|farmer| farmer.id).collect();
        let mut seen = BTreeSet::from([self.host.id]);
        for farmhand in &mut self.farmhands {
            let shared = farmhand.id;
            if seen.insert(shared) {
                continue;
            }
            while !taken.insert(farmhand.id) {
                farmhand.id = farmhand.id.wrapping_add(1);
            }
            if self.ever_joined.contains(&shared) && farmhand.customized {
                self.ever_joined.insert(farmhand.id);
            }
            let nth = usize::from(shared != self.host.id);
            let Some(indoors) = self.cabins.split_off(shared, nth, farmhand.id) else { continue };
            farmhand.home = indoors;
            farmhand.last_sleep_location.clear();
            farmhand.wake_up_at_home();
        }
    }
}
