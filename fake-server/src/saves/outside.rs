//! A save that `--farm` names: a file, its folder, a `Saves` folder or a zip. It is only read.

use super::{
    decode::{Flaw, decode},
    pointer::{POINTER, pointed_at},
};
use farm::World;
use junimo_save_file::{Found, Slot, Source, other_archive};
use runtime::{MAX_FILE_BYTES, text_file::read_at_most};
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

const MAX_POINTER_BYTES: u64 = 64 << 10;

/// Anything else is taken for a farm file.
pub fn is_save(path: &Path) -> bool {
    if path.is_dir() || zip_above(path).is_some() {
        return true;
    }
    // A pipe can be read only once.
    if !path.is_file() {
        return false;
    }
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)).ok();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let id = Slot::split(&name).0.rsplit_once('_').map(|(_, id)| id.parse::<u64>());
    match head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head).trim_ascii_start() {
        [b'<' | b'{', ..] | [b'P', b'K', ..] | [b'x', 0x01 | 0x5e | 0x9c | 0xda, ..] => true,
        [] | [0, ..] => matches!(id, Some(Ok(_))),
        _ => other_archive(&head).is_some(),
    }
}

/// `backup.zip/Hill_1` names one save of a zip.
fn zip_above(path: &Path) -> Option<&Path> {
    path.parent().filter(|parent| parent.is_file())
}

/// An error reads on from the path.
pub fn read(path: &Path) -> Result<World, String> {
    let zip = zip_above(path);
    let mut source = Source::open(zip.unwrap_or(path)).map_err(|error| format!("it {error}"))?;
    let named = zip.and(path.file_name()).map(|name| name.to_string_lossy().into_owned());
    let save = match (source.saves(), named) {
        ([only], None) => only.clone(),
        (_, named) => choose(&source, named.or_else(|| active_save(path)), path)?,
    };
    let mut damage = None;
    for slot in Slot::ORDER {
        match read_slot(&mut source, &save, slot) {
            Ok(world) => {
                if let Some(damage) = damage {
                    let (path, file) = (path.display(), slot.file_name(&save.name));
                    tracing::warn!("{path}: {damage}; {file:?} was loaded, as the game would");
                }
                return Ok(world);
            }
            Err(flaw @ Flaw::Model(_)) => return Err(flaw.to_string()),
            Err(flaw) => damage = damage.or(Some(flaw.to_string())),
        }
    }
    Err(damage.unwrap_or_default())
}

fn read_slot(source: &mut Source, save: &Found, slot: Slot) -> Result<World, Flaw> {
    let file = source.file(save, &slot.file_name(&save.name))?;
    let content = read_at_most(file, MAX_FILE_BYTES).map_err(junimo_save_file::Error::from)?;
    let mut world = decode(&content, Slot::split(&save.name).0)?.world;
    // Windows zips a name in its own code page, which the zip does not state.
    if world.odd_game_id.is_some() || save.name.contains(char::REPLACEMENT_CHARACTER) {
        world.take_the_games_name();
    }
    Ok(world)
}

fn choose(source: &Source, wanted: Option<String>, path: &Path) -> Result<Found, String> {
    let saves = source.saves();
    wanted.and_then(|name| source.named(&name)).cloned().ok_or_else(|| {
        let shown = |save: &Found| {
            let place = if save.is_copy() { save.folder.clone() } else { PathBuf::new() };
            format!("{:?}", place.join(&save.name))
        };
        let names: Vec<_> = saves.iter().map(shown).collect();
        let root = zip_above(path).unwrap_or(path);
        let example =
            if root.is_dir() { root.join(&saves[0].folder) } else { root.join(&saves[0].name) };
        format!("it holds the saves {}; name one, as in {example:?}", names.join(", "))
    })
}

/// The save that the mod's data names, where the folder or the zip has that too.
fn active_save(path: &Path) -> Option<String> {
    let pointer = if path.is_dir() {
        let file =
            [".", "..", "saves"].iter().find_map(|to| File::open(path.join(to).join(POINTER)).ok());
        read_at_most(file?, MAX_POINTER_BYTES)
    } else {
        let mut zip = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
        let file_name = POINTER.rsplit('/').next()?.as_bytes();
        let is_pointer = |index: &usize| {
            zip.by_index_data(*index).is_ok_and(|entry| entry.name_raw().ends_with(file_name))
        };
        let index = (0..zip.len()).find(is_pointer)?;
        read_at_most(zip.by_index(index).ok()?, MAX_POINTER_BYTES)
    };
    pointed_at(&pointer.ok()?).ok()?
}
