//! A save's folder name, and the game id in it.

use super::World;

/// Keeps a save's folder name within what file systems allow.
const MAX_SAVE_NAME_LETTERS: usize = 48;

impl World {
    pub(crate) fn save_name_for(farm_name: &str, game_id: u64) -> String {
        let letters = farm_name.chars().filter(|letter| letter.is_alphanumeric());
        format!("{}_{game_id}", letters.take(MAX_SAVE_NAME_LETTERS).collect::<String>())
    }

    /// The game's `uniqueIDForThisGame`.
    pub fn game_id(&self) -> u64 {
        self.odd_game_id.or_else(|| self.id_in_save_name()).unwrap_or_default()
    }

    /// Gives the save its folder's name, which need not end with its id.
    pub fn file_under(&mut self, save_name: &str, game_id: u64) {
        save_name.clone_into(&mut self.save_name);
        self.odd_game_id = Some(game_id).filter(|id| Some(*id) != self.id_in_save_name());
    }

    /// Names the save after its farm and its id, as the game does.
    pub fn take_the_games_name(&mut self) {
        self.file_under(&Self::save_name_for(&self.farm_name, self.game_id()), self.game_id());
    }

    fn id_in_save_name(&self) -> Option<u64> {
        self.save_name.rsplit('_').next()?.parse().ok()
    }
}
