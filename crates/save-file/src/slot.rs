//! The files of a save's folder, and the order in which the game tries them.

use crate::{Error, Save};

/// The summary beside each save. It has the same three slots.
pub const INFO_FILE: &str = "SaveGameInfo";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Main,
    /// The night before.
    Old,
    /// Where the game writes, before it renames the file to the main one.
    Temporary,
}

impl Slot {
    /// The order in which the game tries them.
    pub const ORDER: [Self; 3] = [Self::Main, Self::Old, Self::Temporary];

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Main => "",
            Self::Old => "_old",
            Self::Temporary => "_STARDEWVALLEYSAVETMP",
        }
    }

    /// The name of this slot's file for the save `name`, or for [`INFO_FILE`].
    pub fn file_name(self, name: &str) -> String {
        format!("{name}{}", self.suffix())
    }

    /// Takes a file's name apart into the save's name and the slot.
    pub fn split(file_name: &str) -> (&str, Self) {
        [Self::Old, Self::Temporary]
            .into_iter()
            .find_map(|slot| Some((file_name.strip_suffix(slot.suffix())?, slot)))
            .unwrap_or((file_name, Self::Main))
    }
}

/// What the game would load.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Loaded {
    pub save: Save,
    pub slot: Slot,
    /// What is wrong with the main file, if a fallback was taken.
    pub damage: Option<Error>,
}

/// Reads the slots in the game's order until one is whole. The error is the main file's.
pub fn load(mut read: impl FnMut(Slot) -> Result<Save, Error>) -> Result<Loaded, Error> {
    let damage = match read(Slot::Main) {
        Ok(save) => return Ok(Loaded { save, slot: Slot::Main, damage: None }),
        Err(damage) => damage,
    };
    for &slot in &Slot::ORDER[1..] {
        if let Ok(save) = read(slot) {
            return Ok(Loaded { save, slot, damage: Some(damage) });
        }
    }
    Err(damage)
}
