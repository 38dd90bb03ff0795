//! The second half of a host swap, which runs when the swapped save is first loaded.

use observations::{Cites, cite};
use serde_json::json;

use super::{homes, import, ownership};
use crate::outcome::{Level, mask};
use crate::state::Farm;
use crate::world::{Contents, FARMHOUSE, FarmerId, HOST_CELLAR, Ownership, PendingSwap, World};

const CITES: Cites = cite!("import.finalize-once", "house.starter-contents");

struct Removal {
    items: u32,
    cellar_items: u32,
    cellar: String,
    residents: u32,
}

pub(crate) fn finalize(farm: &mut Farm) {
    let Some(world) = &mut farm.world else { return };
    let (pending, loaded) = (world.host_swap.take_pending(), world.save_name.clone());
    match (pending, import::drop_pending_swaps(farm)) {
        (Some(pending), _) => move_in_former_owner(farm, pending),
        (None, Some(other)) => {
            let text = format!(
                "Save-import intent targets '{other}' but loaded '{loaded}'; \
                 clearing the orphan intent."
            );
            farm.log(Level::Warn, CITES, text);
        }
        (None, None) => {}
    }
}

fn move_in_former_owner(farm: &mut Farm, PendingSwap { owner, identity }: PendingSwap) {
    ownership::set(farm, owner, Ownership::Owned { identity, by_operator: true });
    let removal =
        house_former_owner(farm, owner).and_then(|()| move_household(farm.world.as_mut()?, owner));
    let Some(Removal { items, cellar_items, cellar, residents }) = removal else {
        let text = format!(
            "Save-import: could not resolve or build a cabin for owner {owner}; \
             finalize aborted (owner kept and bound, progress intact)."
        );
        farm.log(Level::Warn, CITES, text);
        let data = json!({ "ownerUid": owner, "failedStep": "resolve_cabin" });
        return farm.diagnostic("save_import_partial", data);
    };
    if cellar_items > 0 {
        let text = format!(
            "Save-import: moved {cellar_items} cellar item(s) from the main farm cellar into \
             former owner '{}'s cellar ('{cellar}').",
            mask(&farm.name_of(owner))
        );
        farm.log(Level::Info, CITES, text);
    }
    farm.saves.count_finalized_import();
    let moved = items.saturating_add(cellar_items);
    let data = json!({
        "ownerUid": owner, "hasUserId": true, "contentsMoved": moved, "npcsMoved": residents,
    });
    farm.diagnostic("save_import_finalized", data);
    let text = format!(
        "Save-import finalized: owner {owner} homed + bound; \
         moved {moved} item(s) and {residents} NPC(s) into the cabin."
    );
    farm.log(Level::Info, CITES, text);
}

fn house_former_owner(farm: &mut Farm, owner: FarmerId) -> Option<()> {
    let (cabin, how) = match farm.world.as_mut()?.take_over_free_cabin(owner) {
        Some(cabin) => (cabin, "reusing auto-assigned"),
        None => {
            let cabin = homes::build_cabin_for(farm, owner)?;
            *farm.world.as_mut()?.cabins.contents_mut(&cabin)? = Contents::default();
            (cabin, "built and assigned")
        }
    };
    farm.log(Level::Info, CITES, format!("Save-import: {how} cabin '{cabin}' for owner {owner}."));
    Some(())
}

fn move_household(world: &mut World, owner: FarmerId) -> Option<Removal> {
    let indoors = world.cabins.of(owner)?.indoors.clone();
    let place_in_line = world.farmhands.iter().position(|farmhand| farmhand.id == owner)?;
    let cellar = format!("{HOST_CELLAR}{}", place_in_line + 2);
    world.objects.move_all(FARMHOUSE, &indoors);
    world.objects.move_all(HOST_CELLAR, &cellar);

    let spouse = world.farmer(owner)?.spouse.clone().unwrap_or_default();
    let spouse_is_in = world.villagers.location(&spouse) == Some(FARMHOUSE);
    if spouse_is_in {
        world.villagers.move_to(spouse, indoors.clone());
    }

    let old = std::mem::take(&mut world.farmhouse);
    let pets = old.pets.max(world.has_pet.into());
    let new = world.cabins.contents_mut(&indoors)?;
    *new = Contents {
        objects: new.objects.saturating_add(old.objects),
        furniture: new.furniture.saturating_add(old.furniture),
        fridge_items: new.fridge_items.saturating_add(old.fridge_items),
        pets: new.pets.saturating_add(pets),
        cellar_objects: old.cellar_objects,
    };
    Some(Removal {
        items: old.objects.saturating_add(old.furniture),
        cellar_items: old.cellar_objects,
        cellar,
        residents: pets.saturating_add(spouse_is_in.into()),
    })
}
