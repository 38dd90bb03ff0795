//! What the automated host does about its pet, its house and the night's events.

use observations::{Cites, cite};

use crate::{FARM, Farm, Level, Place, Refusal, Tile};

/// In front of the farmhouse.
pub const HOST_PARKING_TILE: Tile = Tile::new(64, 15);
const HOUSE_UPGRADE_COMMANDS: [&str; 3] = ["houseupgrade", "upgradehouse", "thishouseupgrade"];

const PRESETS: Cites = cite!("house.host-gets-a-pet");
const GUARD: Cites = cite!("house.host-stays-level-zero");

impl Farm {
    pub(crate) fn preset_host(&mut self) {
        let (Some(world), settings) = (&mut self.world, &self.settings.game) else { return };
        let was_upgraded = std::mem::take(&mut world.host.house_upgrade_level) > 0;
        if !world.valley.has_pet {
            world.valley.has_pet = (0..=9).contains(&settings.pet_breed);
            let text = if world.valley.has_pet {
                format!("[Automation] Creating pet '{}'", settings.pet_name)
            } else {
                "[Automation] Not creating a pet".to_owned()
            };
            self.log(Level::Info, PRESETS, text);
        }
        if was_upgraded {
            let text = "Reset host farmhouse to level 0 (internal-only); cleared a stale upgrade from #346.";
            self.log(Level::Info, GUARD, text);
        }
    }

    pub(super) fn park_host(&mut self) {
        if let Some(world) = &mut self.world {
            world.host.place = Place::new(FARM, HOST_PARKING_TILE);
        }
    }

    /// Runs one of the game's debug commands as the host, and gives its house's level afterwards.
    pub(super) fn debug_as_host(&mut self, line: &str) -> Result<u32, Refusal> {
        let level = self.loaded()?.host.house_upgrade_level;
        let name = line.split_whitespace().next().unwrap_or_default();
        if !HOUSE_UPGRADE_COMMANDS.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            let known = HOUSE_UPGRADE_COMMANDS.join(", ");
            let reason = format!("Of the game's debug commands, only these are modelled: {known}");
            return Err(Refusal::NotModelled(reason));
        }
        let text = "Blocked a debug house-upgrade command targeting the host's main farmhouse — it \
                    is intentionally fixed at level 0 (internal-only). Upgrade a farmhand's cabin \
                    instead.";
        self.log(Level::Warn, GUARD, text);
        Ok(level)
    }

    pub(super) fn play_night_event(&mut self) {
        let is_queued = std::mem::take(&mut self.happenings.qi_plane_tonight);
        if let Some(world) = self.world.as_mut().filter(|_| is_queued) {
            world.host.mail_received.insert("sawQiPlane".to_owned());
            self.cite(cite!("night.qi-plane", "night.qi-plane-mail"));
        }
    }
}
