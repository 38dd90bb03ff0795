//! The second half of a host swap, which runs when the swapped save is first loaded.

use observations::{Cites, cite};
use serde_json::json;

use super::import::PendingSwap;
use super::objects::HOST_CELLAR;
use crate::{Contents, FARMHOUSE, Farm, FarmerId, Level, Ownership, World, mask};

const CITES: Cites = cite!("import.finalize-once", "house.starter-contents");

struct Removal {
    items: u32,
    cellar_items: u32,
    cellar: String,
    residents: u32,
}

impl Farm {
    pub(super) fn finalize_import(&mut self) {
        let Some(world) = &mut self.world else { return };
        let (pending, loaded) = (world.valley.pending_swap.take(), world.save_name.clone());
        match (pending, self.drop_pending_swaps()) {
            (Some(pending), _) => self.settle_former_owner(pending),
            (None, Some(other)) => {
                let text = format!(
                    "Save-import intent targets '{other}' but loaded '{loaded}'; \
                     clearing the orphan intent."
                );
                self.log(Level::Warn, CITES, text);
            }
            (None, None) => {}
        }
    }

    fn settle_former_owner(&mut self, PendingSwap { owner, identity }: PendingSwap) {
        self.set_ownership(owner, Ownership::Owned { identity, by_operator: true });
        let removal = self
            .house_former_owner(owner)
            .and_then(|()| self.world.as_mut()?.move_household(owner));
        let Some(Removal { items, cellar_items, cellar, residents }) = removal else {
            let text = format!(
                "Save-import: could not resolve or build a cabin for owner {owner}; \
                 finalize aborted (owner kept and bound, progress intact)."
            );
            self.log(Level::Warn, CITES, text);
            let data = json!({ "ownerUid": owner, "failedStep": "resolve_cabin" });
            return self.diagnostic("save_import_partial", data);
        };
        if cellar_items > 0 {
            let text = format!(
                "Save-import: moved {cellar_items} cellar item(s) from the main farm cellar into \
                 former owner '{}'s cellar ('{cellar}').",
                mask(&self.name_of(owner))
            );
            self.log(Level::Info, CITES, text);
        }
        self.happenings.finalized_imports += 1;
        let moved = items.saturating_add(cellar_items);
        let data = json!({
            "ownerUid": owner, "hasUserId": true, "contentsMoved": moved, "npcsMoved": residents,
        });
        self.diagnostic("save_import_finalized", data);
        let text = format!(
            "Save-import finalized: owner {owner} homed + bound; \
             moved {moved} item(s) and {residents} NPC(s) into the cabin."
        );
        self.log(Level::Info, CITES, text);
    }

    fn house_former_owner(&mut self, owner: FarmerId) -> Option<()> {
        let (cabin, how) = match self.world.as_mut()?.take_over_free_cabin(owner) {
            Some(cabin) => (cabin, "reusing auto-assigned"),
            None => {
                let cabin = self.build_cabin_for(owner)?;
                self.world.as_mut()?.cabin_of_mut(owner)?.contents = Contents::default();
                (cabin, "built and assigned")
            }
        };
        self.log(
            Level::Info,
            CITES,
            format!("Save-import: {how} cabin '{cabin}' for owner {owner}."),
        );
        Some(())
    }
}

impl World {
    fn move_household(&mut self, owner: FarmerId) -> Option<Removal> {
        let indoors = self.cabin_of(owner)?.indoors.clone();
        let place_in_line = self.farmhands.iter().position(|farmhand| farmhand.id == owner)?;
        let cellar = format!("{HOST_CELLAR}{}", place_in_line + 2);
        for (from, to) in [(FARMHOUSE, &indoors), (HOST_CELLAR, &cellar)] {
            let objects = self.valley.objects.remove(from).unwrap_or_default();
            self.valley.objects.entry(to.clone()).or_default().extend(objects);
        }

        let spouse = self.farmer(owner)?.spouse.clone().unwrap_or_default();
        let spouse_is_in = self.villager_location(&spouse) == Some(FARMHOUSE);
        if spouse_is_in {
            self.valley.moved_villagers.insert(spouse, indoors);
        }

        let old = std::mem::take(&mut self.farmhouse);
        let pets = old.pets.max(self.valley.has_pet.into());
        let new = &mut self.cabin_of_mut(owner)?.contents;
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
}
