//! Puts the world into states that tests cannot reach by playing.

use super::marriage::own_house;
use super::objects::{HOST_CELLAR, Object, ObjectKind};
use super::{ImportSource, TestAnswer};
use crate::{
    CabinRole, FARMHOUSE, Farm, Farmer, Identity, Ownership, Platform, Refusal, Tile, World,
};

const STUCK_USER_ID: &str = "test-stuck-claim-9999";
const STUCK_OWNER_ID: &str = "76561198000009999";
const CAVE_CHOICE_EVENT: &str = "65";
const CASK_TILE: Tile = Tile::new(2, 2);

impl World {
    fn first_unstamped_slot(&mut self) -> Option<&mut Farmer> {
        let slot = (self.cabins.iter().filter(|cabin| cabin.role() == CabinRole::Player))
            .filter_map(|cabin| self.farmer(cabin.owner?))
            .find(|slot| !slot.customized && slot.user_id.is_empty())?;
        self.farmer_mut(slot.id)
    }
}

impl Farm {
    fn farm_to_stamp(&mut self) -> Result<&mut World, Refusal> {
        self.world.as_mut().ok_or_else(|| Refusal::other("No farm loaded"))
    }

    pub(super) fn stamp_claim(&mut self, with_owner: bool) -> Result<TestAnswer, Refusal> {
        let slot = self.farm_to_stamp()?.first_unstamped_slot().ok_or_else(|| {
            Refusal::other(
                "No uncustomized, unclaimed cabin slot with an owner entry found to stamp",
            )
        })?;
        slot.user_id = STUCK_USER_ID.to_owned();
        let (farmhand, home) = (slot.id, slot.home.clone());
        if with_owner {
            let identity = Identity { platform: Platform::Steam, id: STUCK_OWNER_ID.to_owned() };
            self.set_ownership(farmhand, Ownership::Owned { identity, by_operator: false });
        }
        Ok(TestAnswer::Claim { farmhand, user_id: STUCK_USER_ID, home })
    }

    pub(super) fn stamp_lobby_home(&mut self, villager: &str) -> Result<TestAnswer, Refusal> {
        let world = &*self.farm_to_stamp()?;
        own_house(villager).ok_or_else(|| Refusal::other(format!("NPC '{villager}' not found")))?;
        let farmhand = (world.farmhands.iter())
            .find(|farmhand| world.is_real_cabin(&farmhand.home))
            .ok_or_else(|| Refusal::other("No farmhand homed at a real cabin to stamp"))?
            .id;
        let lobby = match world.cabins.iter().find(|cabin| cabin.role() == CabinRole::SharedLobby) {
            Some(lobby) => lobby.indoors.clone(),
            None => self.add_cabin(Tile::SHARED_LOBBY),
        };
        let world = self.farm_to_stamp()?;
        world.valley.wedding_dates.remove(&farmhand);
        world.valley.moved_villagers.insert(villager.to_owned(), lobby.clone());
        let target = world.farmer_mut(farmhand).ok_or(Refusal::NotReady)?;
        target.take_partner(villager);
        target.last_sleep_location.clone_from(&lobby);
        let original_home = std::mem::replace(&mut target.home, lobby.clone());
        Ok(TestAnswer::LobbyHome { farmhand, lobby, original_home })
    }

    pub(super) fn seed_import_source(&mut self, seed: ImportSource) -> Result<TestAnswer, Refusal> {
        let missing = || Refusal::other("Master player or FarmHouse not available");
        let world = self.world.as_mut().ok_or_else(missing)?;
        world.valley.host_is_blank = false;

        let host = &mut world.host;
        host.name = seed.owner_name;
        host.house_upgrade_level = seed.house_upgrade_level.unwrap_or(host.house_upgrade_level);
        host.days_played = seed.days_played.unwrap_or(host.days_played);
        host.spouse = seed.spouse.or(host.spouse.take());
        host.mail_received.extend(seed.mail_flag);
        host.events_seen.extend(seed.event_seen);
        host.friendships.extend(seed.friendship);
        if let Some(choice) = seed.cave_choice {
            host.cave_choice = choice;
            host.events_seen.insert(CAVE_CHOICE_EVENT.to_owned());
        }

        if let Some(tile) = seed.chest {
            world.put_object(FARMHOUSE, Object { tile, kind: ObjectKind::Chest });
        }
        if seed.cellar_item {
            world.put_object(HOST_CELLAR, Object { tile: CASK_TILE, kind: ObjectKind::Cask });
        }
        let fridge = &mut world.farmhouse.fridge_items;
        *fridge = fridge.saturating_add(seed.fridge_item.into());
        if seed.pet && !world.valley.has_pet {
            (world.valley.has_pet, world.farmhouse.pets) = (true, 1);
        }

        let owner = world.host.id;
        let stamp = seed.farmhand_user_id.zip(world.first_unstamped_slot());
        let is_slot_stamped = stamp.map(|(user_id, slot)| slot.user_id = user_id).is_some();
        Ok(TestAnswer::Seeded { owner, is_slot_stamped })
    }
}
