//! Tells by their names which folders are saves.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::{FindError, Found, last_part};
use crate::limits::MAX_ENTRIES;
use crate::{INFO_FILE, Slot};

/// Reaches a save in a zip that kept its whole path, as in
/// `var/lib/docker/volumes/saves/_data/Saves/Hill_1`.
pub const MAX_LEVEL: usize = 10;

/// What one folder holds.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub files: BTreeSet<String>,
    pub folders: BTreeSet<String>,
}

/// The saves in the root and its folders, or else those of the first level that has any. So the
/// data that mods keep under a save's name, further down, is not taken for a save.
pub fn find(
    root_name: &str,
    list: impl Fn(&Path) -> io::Result<Listing>,
) -> Result<Vec<Found>, FindError> {
    let mut saves = Vec::new();
    let mut folders = vec![PathBuf::new()];
    let (mut entries, mut zip) = (0, None);
    for level in 0..=MAX_LEVEL {
        for folder in std::mem::take(&mut folders) {
            let name = if level == 0 { root_name.to_owned() } else { last_part(&folder) };
            let listing = match list(&folder) {
                Ok(listing) => listing,
                // Such as `lost+found`.
                Err(_) if level > 0 && !is_save_name(&name) => continue,
                Err(error) => return Err(error.into()),
            };
            entries += listing.files.len() + listing.folders.len();
            if entries > MAX_ENTRIES {
                return Err(FindError::TooManyEntries);
            }
            let names = save_names(&name, &listing).into_iter();
            saves.extend(names.map(|name| Found { name: name.to_owned(), folder: folder.clone() }));
            zip = zip.or_else(|| Some(folder.join(listing.files.iter().rfind(|it| is_zip(it))?)));
            let visible = listing.folders.iter().filter(|name| !is_hidden(name));
            folders.extend(visible.map(|name| folder.join(name)));
        }
        if level > 0 && !saves.is_empty() {
            return Ok(saves);
        }
    }
    Err(zip.map_or(FindError::NoSave, FindError::OnlyZips))
}

fn save_names<'a>(folder: &'a str, listing: &'a Listing) -> Vec<&'a str> {
    let visible = listing.files.iter().filter(|name| !is_hidden(name));
    let stems: BTreeSet<&str> = visible.map(|name| Slot::split(name).0).collect();
    let has_info = stems.contains(INFO_FILE);
    if stems.contains(folder) && (has_info || is_save_name(folder)) {
        return vec![folder];
    }
    // A copy's folder is often named otherwise than its save.
    let names: Vec<&str> = stems.into_iter().filter(|name| is_save_name(name)).collect();
    // A folder such as `backups_2026` has a save's name too, but it holds other things.
    let holds_other = |name: &String| !is_hidden(name) && !name.starts_with(folder);
    let is_emptied = is_save_name(folder)
        && listing.folders.is_empty()
        && !listing.files.iter().any(holds_other);
    if names.is_empty() && !folder.is_empty() && (has_info || is_emptied) {
        return vec![folder];
    }
    names
}

/// The game's names are the farm's letters and digits, `_`, and its id.
fn is_save_name(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(farm, id)| !farm.contains('.') && id.parse::<u64>().is_ok())
}

fn is_zip(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// On Linux and macOS the game keeps its saves under `.config`.
fn is_hidden(name: &str) -> bool {
    (name.starts_with('.') && name != ".config") || name == "__MACOSX"
}
