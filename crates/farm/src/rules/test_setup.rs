//! Puts the world into states that tests cannot reach by playing.

use super::{cabins, ownership};
use crate::outcome::Refusal;
use crate::state::Farm;
use crate::test_command::{ImportSource, TestAnswer};
use crate::world::{
    CabinRole, FARMHOUSE, Farmer, HOST_CELLAR, Identity, Object, ObjectKind, Ownership, Platform,
    Tile, World, own_house,
};

const STUCK_USER_ID: &str = "test-stuck-claim-9999";
const STUCK_OWNER_ID: &str = "76561198000009999";
const CAVE_CHOICE_EVENT: &str = "65";
const CASK_TILE: Tile = Tile::new(2, 2);

fn farm_to_stamp(farm: &mut Farm) -> Result<&mut World, Refusal> {
    farm.world.as_mut().ok_or_else(|| Refusal::other("No farm loaded"))
}

pub(crate) fn stamp_claim(farm: &mut Farm, with_owner: bool) -> Result<TestAnswer, Refusal> {
    let slot = first_unstamped_slot(farm_to_stamp(farm)?).ok_or_else(|| {
        Refusal::other("No uncustomized, unclaimed cabin slot with an owner entry found to stamp")
    })?;
    slot.user_id = STUCK_USER_ID.to_owned();
    let (farmhand, home) = (slot.id, slot.home.clone());
    if with_owner {
        let identity = Identity { platform: Platform::Steam, id: STUCK_OWNER_ID.to_owned() };
        ownership::set(farm, farmhand, Ownership::Owned { identity, by_operator: false });
    }
    Ok(TestAnswer::Claim { farmhand, user_id: STUCK_USER_ID, home })
}

pub(crate) fn stamp_lobby_home(farm: &mut Farm, villager: &str) -> Result<TestAnswer, Refusal> {
    let world = &*farm_to_stamp(farm)?;
    own_house(villager).ok_or_else(|| Refusal::other(format!("NPC '{villager}' not found")))?;
    let farmhand = (world.farmhands.iter())
        .find(|farmhand| world.cabins.is_home(&farmhand.home))
        .ok_or_else(|| Refusal::other("No farmhand homed at a real cabin to stamp"))?
        .id;
    let lobby = match world.cabins.iter().find(|cabin| cabin.role() == CabinRole::SharedLobby) {
        Some(lobby) => lobby.indoors.clone(),
        None => cabins::add_empty(farm, Tile::SHARED_LOBBY),
    };
    let world = farm_to_stamp(farm)?;
    world.villagers.end_engagement(farmhand);
    world.villagers.move_to(villager.to_owned(), lobby.clone());
    let target = world.farmer_mut(farmhand).ok_or(Refusal::NotReady)?;
    target.take_partner(villager);
    target.last_sleep_location.clone_from(&lobby);
    let original_home = std::mem::replace(&mut target.home, lobby.clone());
    Ok(TestAnswer::LobbyHome { farmhand, lobby, original_home })
}

pub(crate) fn seed_import_source(
    farm: &mut Farm,
    seed: ImportSource,
) -> Result<TestAnswer, Refusal> {
    let missing = || Refusal::other("Master player or FarmHouse not available");
    let world = farm.world.as_mut().ok_or_else(missing)?;
    world.host_swap.personalize_host();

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
    if seed.pet && !world.has_pet {
        (world.has_pet, world.farmhouse.pets) = (true, 1);
    }

    let owner = world.host.id;
    let mut is_slot_stamped = false;
    if let (Some(user_id), Some(slot)) = (seed.farmhand_user_id, first_unstamped_slot(world)) {
        slot.user_id = user_id;
        is_slot_stamped = true;
    }
    Ok(TestAnswer::Seeded { owner, is_slot_stamped })
}

fn first_unstamped_slot(world: &mut World) -> Option<&mut Farmer> {
    let slot = (world.cabins.with_role(CabinRole::Player))
        .filter_map(|cabin| world.farmer(cabin.owner?))
        .find(|slot| !slot.customized && slot.user_id.is_empty())?;
    world.farmer_mut(slot.id)
}
