//! Who may play which farmhand.

use observations::cite;
use serde_json::json;

use super::storage;
use crate::link::Transport;
use crate::outcome::{Level, Refusal, mask};
use crate::settings::dotnet_bool;
use crate::state::Farm;
use crate::world::{Farmer, FarmerId, Ownership, World};

pub(crate) fn may_play(farm: &Farm, farmhand: &Farmer, transport: &Transport) -> bool {
    objection(farm, farmhand, transport).is_none()
}

pub(crate) fn check(
    farm: &mut Farm,
    farmhand: &Farmer,
    transport: &Transport,
) -> Result<(), Refusal> {
    let cites = cite!("farmhands.ownership");
    farm.cite(cites);
    let Some(reason) = objection(farm, farmhand, transport) else { return Ok(()) };
    let (id, via) = (farmhand.id, transport.name());
    farm.log(Level::Info, cites, format!("[Ownership] Rejected farmhand {id} for {via}: {reason}"));
    Err(Refusal::other("That farmhand belongs to another player"))
}

fn objection(farm: &Farm, farmhand: &Farmer, transport: &Transport) -> Option<String> {
    if farm.is_claim_abandoned(farmhand.id) {
        return Some("claimed by somebody who made no character".into());
    }
    if !farm.settings.current().server.enforce_farmhand_ownership {
        return None;
    }
    let (id, stamp) = (farmhand.id, &farmhand.user_id);
    match (&farmhand.ownership, transport.identity()) {
        (Ownership::Released, _) => None,
        (Ownership::Owned { identity, .. }, caller) => {
            (caller.as_ref() != Some(identity)).then(|| {
                format!(
                    "owned by another platform identity — if this is the same player, run \
                 'farmhand rebind {id} <their platform id from the connect log>'"
                )
            })
        }
        (Ownership::None, None) => (!stamp.is_empty())
            .then(|| "legacy platform stamp present but connection carries no identity".into()),
        (Ownership::None, Some(caller)) if !stamp.is_empty() => {
            (*stamp != caller.id).then(|| "legacy stamp continuity mismatch".into())
        }
        (Ownership::None, Some(_)) => farmhand.customized.then(|| {
            format!(
                "IP-created farmhand (LAN pool only) — 'farmhand release {id}' makes it \
                 claimable by any player"
            )
        }),
    }
}

/// Records that the one behind `transport` took this farmhand.
pub(crate) fn claim(farm: &mut Farm, id: FarmerId, transport: &Transport) {
    let Some(farmhand) = farm.farmer_mut(id) else { return };
    match transport.identity() {
        Some(identity) => {
            farmhand.user_id.clone_from(&identity.id);
            if farmhand.owner() != Some(&identity) {
                set(farm, id, Ownership::Owned { identity, by_operator: false });
            }
        }
        None if farmhand.ownership == Ownership::Released => {
            farmhand.user_id.clear();
            set(farm, id, Ownership::None);
        }
        None => {}
    }
}

/// The mod keeps owners in a file beside the save, so a change outlives an unsaved day.
pub(crate) fn set(farm: &mut Farm, id: FarmerId, ownership: Ownership) {
    farm.cite(cite!("farmhands.ownership"));
    let Some(world) = &mut farm.world else { return };
    let Some(farmhand) = world.farmer_mut(id) else { return };
    farmhand.ownership = ownership.clone();
    let Some(save) = farm.saves.get(&world.save_name) else { return };
    let Some(saved) = save.farmer(id) else { return };
    // The next load would sweep a player's claim on a slot that has no character in the save.
    let swept =
        !saved.customized && matches!(ownership, Ownership::Owned { by_operator: false, .. });
    if saved.ownership == ownership || swept {
        return;
    }
    let mut save = World::clone(save);
    if let Some(saved) = save.farmer_mut(id) {
        saved.ownership = ownership;
    }
    storage::store_save(farm, save);
}

pub(crate) fn sweep_abandoned_claims(farm: &mut Farm) {
    let farmhands = farm.world.iter().flat_map(|world| &world.farmhands);
    for id in farmhands.map(|farmhand| farmhand.id).collect::<Vec<_>>() {
        release_abandoned_claim(farm, id);
    }
}

/// Frees a slot that somebody picked and left without making a character.
pub(crate) fn release_abandoned_claim(farm: &mut Farm, id: FarmerId) {
    let Some(slot) = farm.farmer_mut(id).filter(|slot| !slot.customized) else { return };
    let claimed = matches!(slot.ownership, Ownership::Owned { by_operator: false, .. });
    let (had_owner, stamp) = (slot.owner().is_some(), std::mem::take(&mut slot.user_id));
    if stamp.is_empty() && !claimed {
        return;
    }
    if claimed {
        set(farm, id, Ownership::None);
    }
    let kept = had_owner && !claimed;
    let text = format!(
        "Releasing abandoned cabin claim (userID='{}', hadOwnerRecord={}, ownerRecordKept={}, \
         slot was claimed but not customized)",
        mask(&stamp),
        dotnet_bool(had_owner),
        dotnet_bool(kept),
    );
    farm.log(Level::Info, cite!("farmhands.abandoned-claim"), text);
    let data = json!({
        "clearedUserId": stamp,
        "ownerUniqueMultiplayerId": id,
        "hadOwnerRecord": had_owner,
        "ownerRecordKept": kept,
    });
    farm.diagnostic("cabin_claim_abandoned", data);
}
