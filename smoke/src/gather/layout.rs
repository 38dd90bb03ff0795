//! Where a server keeps its files. Nothing else knows a path that differs between images.

use super::Container;

/// The usual paths, which are those of upstream's image.
pub const SAVES_FOLDER: &str = "/config/xdg/config/StardewValley";
pub const SETTINGS: &str = "/data/settings/server-settings.json";
const GAME_FOLDER: &str = "/data/game";

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// Holds `Saves` and `.smapi`.
    pub saves_folder: String,
    pub game_folder: String,
    pub settings: String,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            saves_folder: SAVES_FOLDER.into(),
            game_folder: GAME_FOLDER.into(),
            settings: SETTINGS.into(),
        }
    }
}

impl Layout {
    pub fn of(server: &Container) -> Self {
        let settings = server.variable("SETTINGS_PATH").unwrap_or(SETTINGS).into();
        Self { settings, ..Self::default() }
    }

    /// Where this server has what upstream's image has at `usual`.
    pub fn path(&self, usual: &str) -> String {
        let moves = [
            (SAVES_FOLDER, &self.saves_folder),
            (GAME_FOLDER, &self.game_folder),
            (SETTINGS, &self.settings),
        ];
        let moved =
            |(from, to): (&str, &String)| Some(format!("{to}{}", usual.strip_prefix(from)?));
        moves.into_iter().find_map(moved).unwrap_or_else(|| usual.to_owned())
    }
}
