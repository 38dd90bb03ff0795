//! Reads a backup back: is all of it whole, and which farm would it start?

use std::path::Path;

use junimo_save_file::{Checked, Found, INFO_FILE, Save, Source};

use super::manifest::{MOD_DATA, text_in_zip};
use crate::gather::{SAVE_POINTER, SAVES_FOLDER, save_name};

pub struct Contents {
    /// Each whole save.
    pub saves: Vec<(Found, Save)>,
    /// Empty if `smoke verify` would pass it.
    pub damage: Vec<String>,
    /// The saves that `damage` is about.
    pub damaged: Vec<Found>,
}

impl Contents {
    pub fn read(path: &Path) -> Self {
        let mut contents = Self { saves: Vec::new(), damage: Vec::new(), damaged: Vec::new() };
        let checked = Source::open(path).and_then(|mut source| source.check());
        let checked = checked.unwrap_or_else(|why| {
            contents.damage.push(format!("it {why}"));
            Vec::new()
        });
        for save in checked {
            let is_whole = save.is_whole();
            let Checked { found, main, info, .. } = save;
            let name = if found.is_copy() {
                format!("{} in {}", found.name, found.folder.display())
            } else {
                found.name.clone()
            };
            if !is_whole {
                contents.damaged.push(found.clone());
            }
            match (main, info) {
                (Err(why), _) => contents.damage.push(format!("the save {name} {why}")),
                (_, Err(why)) if !is_whole => {
                    contents.damage.push(format!("the {INFO_FILE} of {name} {why}"));
                }
                (Ok(save), _) => contents.saves.push((found, save)),
            }
        }
        contents
    }

    pub fn is_whole(path: &Path) -> bool {
        Self::read(path).damage.is_empty()
    }

    /// The farm that a server starts from these saves, if its pointer names `active`. A copy of
    /// that save in any other folder is none that it would find.
    pub fn farm(&self, active: Option<&str>) -> Result<&(Found, Save), String> {
        let active = active.ok_or("the mod's data names no save, so a new farm would start")?;
        let found =
            self.saves.iter().find(|(it, _)| it.name == active && it.folder == Path::new(active));
        found.ok_or_else(|| format!("the save to load, {active}, is missing"))
    }
}

/// Where a backup has the mod's note of the save to load.
pub fn pointer_in_zip() -> String {
    SAVE_POINTER.replacen(&format!("{SAVES_FOLDER}/.smapi"), MOD_DATA, 1)
}

pub fn active_save(zip: &Path) -> Option<String> {
    save_name(&text_in_zip(zip, &pointer_in_zip())?)
}
