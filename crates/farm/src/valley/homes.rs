//! Gives a real home back to farmhands and villagers who are homed in a lobby, or nowhere.

use observations::{Cites, cite};
use serde_json::json;

use super::marriage::own_house;
use crate::settings::dotnet_bool;
use crate::{CabinRole, Farm, Farmer, FarmerId, Level, World, mask};

const CITES: Cites = cite!("marriage.lobby-home-heals");

#[derive(Clone, Copy)]
pub(super) enum Occasion {
    SaveLoaded,
    DayStarted,
}

impl Occasion {
    fn key(self) -> &'static str {
        match self {
            Self::SaveLoaded => "save_loaded",
            Self::DayStarted => "day_started",
        }
    }

    /// An old save is expected to need healing; a running game is not.
    fn level(self) -> Level {
        match self {
            Self::SaveLoaded => Level::Info,
            Self::DayStarted => Level::Warn,
        }
    }
}

impl World {
    pub(super) fn is_real_cabin(&self, indoors: &str) -> bool {
        self.cabin_named(indoors).is_some_and(|cabin| cabin.role() == CabinRole::Player)
    }

    fn is_lobby(&self, indoors: &str) -> bool {
        self.cabin_named(indoors).is_some_and(|cabin| cabin.role() != CabinRole::Player)
    }

    /// Moves a farmhand into a cabin whose slot has no character, and drops that slot.
    pub(super) fn take_over_free_cabin(&mut self, id: FarmerId) -> Option<String> {
        let is_free = |slot: &&Farmer| !slot.customized && slot.id != id;
        let slot = (self.farmhands.iter().filter(is_free))
            .find_map(|slot| self.cabin_of(slot.id).map(|_| slot.id))?;
        self.farmhands.retain(|farmhand| farmhand.id != slot);
        let cabin = self.cabin_of_mut(slot)?;
        cabin.owner = Some(id);
        let indoors = cabin.indoors.clone();
        self.farmer_mut(id)?.home.clone_from(&indoors);
        Some(indoors)
    }
}

impl Farm {
    pub(super) fn heal_homes(&mut self, occasion: Occasion) {
        let Some(world) = &self.world else { return };
        let is_stray = |farmhand: &&Farmer| {
            !world.is_real_cabin(&farmhand.home) || world.is_lobby(&farmhand.last_sleep_location)
        };
        let strays: Vec<_> =
            world.farmhands.iter().filter(is_stray).map(|stray| stray.id).collect();
        for id in strays {
            self.heal_farmhand(id, occasion);
        }
        self.heal_villagers(occasion);
    }

    pub(super) fn build_cabin_for(&mut self, id: FarmerId) -> Option<String> {
        self.build_cabin()?;
        self.world.as_mut()?.take_over_free_cabin(id)
    }

    fn find_real_home(&mut self, farmhand: &Farmer) -> Option<(String, &'static str)> {
        let world = self.world.as_mut()?;
        if world.is_real_cabin(&farmhand.home) {
            return Some((farmhand.home.clone(), "spawn_hints_only"));
        }
        if let Some(cabin) = world.cabin_of(farmhand.id) {
            return Some((cabin.indoors.clone(), "owned_cabin"));
        }
        // A slot without a character is not worth another slot's cabin.
        if !farmhand.customized {
            return None;
        }
        match world.take_over_free_cabin(farmhand.id) {
            Some(indoors) => Some((indoors, "vanilla_assign")),
            None => Some((self.build_cabin_for(farmhand.id)?, "built_and_assigned")),
        }
    }

    fn heal_farmhand(&mut self, id: FarmerId, occasion: Occasion) -> Option<()> {
        let before = self.farmer(id)?.clone();
        let (home, path) = self.find_real_home(&before)?;
        let slept_in_lobby = self.world.as_ref()?.is_lobby(&before.last_sleep_location);
        let farmhand = self.farmer_mut(id)?;
        farmhand.home.clone_from(&home);
        if slept_in_lobby {
            farmhand.last_sleep_location.clone_from(&home);
        }
        let context = occasion.key();
        let how = if home == before.home {
            "(spawn hints only)".to_owned()
        } else {
            format!("via {path}")
        };
        let text = format!(
            "Healed lobby-homed farmhand '{}' (id={id}, context={context}): home '{}' -> '{home}' \
             {how}, lastSleepScrubbed={}, disconnectScrubbed=False",
            mask(&before.name),
            before.home,
            dotnet_bool(slept_in_lobby),
        );
        self.log(occasion.level(), CITES, text);
        let data = json!({
            "farmhandId": id, "beforeHome": before.home, "afterHome": home, "path": path,
            "scrubbedLastSleep": slept_in_lobby, "scrubbedDisconnect": false, "context": context,
        });
        self.diagnostic("farmhand_home_healed", data);
        Some(())
    }

    fn heal_villagers(&mut self, occasion: Occasion) {
        let Some(world) = &self.world else { return };
        let moves: Vec<_> = (world.valley.moved_villagers.iter())
            .filter(|(_, at)| world.is_lobby(at) || world.is_lost_cabin(at))
            .filter_map(|(name, at)| {
                let (to, branch) = match world.married_to(name) {
                    Some(farmer) if world.is_real_cabin(&farmer.home) => (&*farmer.home, "married"),
                    _ => (own_house(name)?, "unmarried"),
                };
                Some((name.clone(), at.clone(), to.to_owned(), branch))
            })
            .collect();
        for (name, from, to, branch) in moves {
            let reason = occasion.key();
            let text = format!(
                "Re-homed NPC '{name}' ({branch}, {reason}): map '{from}' -> '{to}', \
                 location '{from}' -> '{to}'"
            );
            self.log(occasion.level(), CITES, text);
            let data = json!({
                "npcName": name, "branch": branch, "beforeMap": from, "afterMap": to,
                "beforeLocation": from, "afterLocation": to, "reason": reason,
            });
            self.diagnostic("npc_rehomed", data);
            if let Some(world) = &mut self.world {
                world.valley.moved_villagers.insert(name, to);
            }
        }
    }
}
