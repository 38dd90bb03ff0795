//! Gives a real home back to farmhands and villagers who are homed in a lobby, or nowhere.

use observations::{Cites, cite};
use serde_json::json;

use super::cabins;
use crate::outcome::{Level, mask};
use crate::settings::dotnet_bool;
use crate::state::Farm;
use crate::world::{Farmer, FarmerId, own_house};

const CITES: Cites = cite!("marriage.lobby-home-heals");

#[derive(Clone, Copy)]
pub(crate) enum Occasion {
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

pub(crate) fn heal(farm: &mut Farm, occasion: Occasion) {
    let Some(world) = &farm.world else { return };
    let is_stray = |farmhand: &&Farmer| {
        !world.cabins.is_home(&farmhand.home)
            || world.cabins.is_lobby(&farmhand.last_sleep_location)
    };
    let strays: Vec<_> = world.farmhands.iter().filter(is_stray).map(|stray| stray.id).collect();
    for id in strays {
        heal_farmhand(farm, id, occasion);
    }
    heal_villagers(farm, occasion);
}

pub(crate) fn build_cabin_for(farm: &mut Farm, id: FarmerId) -> Option<String> {
    cabins::build(farm)?;
    farm.world.as_mut()?.take_over_free_cabin(id)
}

fn find_real_home(farm: &mut Farm, farmhand: &Farmer) -> Option<(String, &'static str)> {
    let world = farm.world.as_mut()?;
    if world.cabins.is_home(&farmhand.home) {
        return Some((farmhand.home.clone(), "spawn_hints_only"));
    }
    if let Some(cabin) = world.cabins.of(farmhand.id) {
        return Some((cabin.indoors.clone(), "owned_cabin"));
    }
    // A slot without a character is not worth another slot's cabin.
    if !farmhand.customized {
        return None;
    }
    match world.take_over_free_cabin(farmhand.id) {
        Some(indoors) => Some((indoors, "vanilla_assign")),
        None => Some((build_cabin_for(farm, farmhand.id)?, "built_and_assigned")),
    }
}

fn heal_farmhand(farm: &mut Farm, id: FarmerId, occasion: Occasion) -> Option<()> {
    let before = farm.farmer(id)?.clone();
    let (home, path) = find_real_home(farm, &before)?;
    let slept_in_lobby = farm.world.as_ref()?.cabins.is_lobby(&before.last_sleep_location);
    let farmhand = farm.farmer_mut(id)?;
    farmhand.home.clone_from(&home);
    if slept_in_lobby {
        farmhand.last_sleep_location.clone_from(&home);
    }
    let context = occasion.key();
    let how =
        if home == before.home { "(spawn hints only)".to_owned() } else { format!("via {path}") };
    let text = format!(
        "Healed lobby-homed farmhand '{}' (id={id}, context={context}): home '{}' -> '{home}' \
         {how}, lastSleepScrubbed={}, disconnectScrubbed=False",
        mask(&before.name),
        before.home,
        dotnet_bool(slept_in_lobby),
    );
    farm.log(occasion.level(), CITES, text);
    let data = json!({
        "farmhandId": id, "beforeHome": before.home, "afterHome": home, "path": path,
        "scrubbedLastSleep": slept_in_lobby, "scrubbedDisconnect": false, "context": context,
    });
    farm.diagnostic("farmhand_home_healed", data);
    Some(())
}

fn heal_villagers(farm: &mut Farm, occasion: Occasion) {
    let Some(world) = &farm.world else { return };
    let moves: Vec<_> = (world.villagers.moved().iter())
        .filter(|(_, at)| world.cabins.is_lobby(at) || world.is_lost_cabin(at))
        .filter_map(|(name, at)| {
            let spouse = world.farmers().find(|it| world.villagers.spouse_of(it) == Some(name));
            let (to, branch) = match spouse {
                Some(farmer) if world.cabins.is_home(&farmer.home) => (&*farmer.home, "married"),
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
        farm.log(occasion.level(), CITES, text);
        let data = json!({
            "npcName": name, "branch": branch, "beforeMap": from, "afterMap": to,
            "beforeLocation": from, "afterLocation": to, "reason": reason,
        });
        farm.diagnostic("npc_rehomed", data);
        if let Some(world) = &mut farm.world {
            world.villagers.move_to(name, to);
        }
    }
}
