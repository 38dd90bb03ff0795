//! Makes a backup ready to be put into a new server: a tar of its saves' volume, and its settings.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use junimo_save_file::{Found, Save};
use zip::ZipArchive;

use super::contents::{self, Contents, pointer_in_zip};
use super::manifest::{MANIFEST, MOD_DATA, SETTINGS_COPY, text_in_zip};

pub struct Restorable {
    /// The save that the server is to load, and what it holds.
    pub name: String,
    pub farm: Save,
    /// Holds `Saves` and `.smapi`. It has no name on the disk.
    pub tar: File,
    pub settings: Option<String>,
}

impl Restorable {
    /// Takes a zip of `smoke backup`, or of SMAPI, and only reads it. The error says what is wrong.
    pub fn open(path: &Path) -> Result<Self, String> {
        let contents = Contents::read(path);
        if !contents.damage.is_empty() {
            return Err(contents.damage.join("; "));
        }
        let zip = File::open(path).map_err(Into::into).and_then(ZipArchive::new);
        let mut zip = zip.map_err(|_| "it is no zip")?;
        let has_mod_data = zip.index_for_name(MANIFEST).is_some();
        let (hosted, farm) = if has_mod_data {
            contents.farm(contents::active_save(path).as_deref())?
        } else {
            last_played(&mut zip, &contents).ok_or("it holds no save")?
        };
        let (name, farm) = (hosted.name.clone(), farm.clone());

        // Each name is taken once, and the innermost folder decides where a file goes.
        let mut saves: Vec<_> = contents.saves.iter().map(|(it, _)| it).collect();
        saves.sort_by_key(|it| (*it != hosted, it.is_copy()));
        let mut names = HashSet::new();
        saves.retain(|it| names.insert(it.name.clone()));
        saves.sort_by_key(|it| Reverse(it.folder.iter().count()));
        let mut moves = vec![(MOD_DATA.into(), ".smapi".to_owned())];
        moves.extend(saves.iter().map(|it| (it.folder.clone(), format!("Saves/{}", it.name))));
        let pointer = (!has_mod_data).then(|| serde_json::json!({"SaveNameToLoad": name}));
        let tar = repack(&mut zip, &moves, pointer.map(|it| it.to_string()));
        let tar = tar.map_err(|why| format!("it cannot be unpacked into TMPDIR: {why}"))?;
        Ok(Self { name, farm, tar, settings: text_in_zip(path, SETTINGS_COPY) })
    }
}

/// SMAPI's zips do not say which farm is hosted.
fn last_played<'a>(
    zip: &mut ZipArchive<File>,
    contents: &'a Contents,
) -> Option<&'a (Found, Save)> {
    let count = zip.len();
    let dated = |index| {
        let entry = zip.by_index(index).ok()?;
        Some((file_path(entry.name_raw())?, entry.last_modified()?))
    };
    let written: HashMap<_, _> = (0..count).filter_map(dated).collect();
    let saves = contents.saves.iter();
    saves.max_by_key(|(it, _)| (!it.is_copy(), written.get(&it.folder.join(&it.name))))
}

/// As the reader of saves takes it, which has also refused every path that leaves the zip.
/// `None` for a folder.
fn file_path(name: &[u8]) -> Option<PathBuf> {
    let name = String::from_utf8_lossy(name).replace('\\', "/");
    (!name.ends_with('/')).then(|| name.trim_start_matches("./").into())
}

/// `moves` has folders of the zip, each with its place in the tar.
fn repack(
    zip: &mut ZipArchive<File>,
    moves: &[(PathBuf, String)],
    pointer: Option<String>,
) -> io::Result<File> {
    let mut tar = tar::Builder::new(tempfile::tempfile()?);
    let mut append = |name: &Path, size: u64, content: &mut dyn Read| {
        let place =
            |(from, to): &(_, String)| Some(Path::new(to).join(name.strip_prefix(from).ok()?));
        let Some(place) = moves.iter().find_map(place) else { return Ok(()) };
        let mut header = tar::Header::new_gnu();
        header.set_size(size);
        header.set_mode(0o644);
        header.set_mtime(jiff::Timestamp::now().as_second().unsigned_abs());
        tar.append_data(&mut header, place, content)
    };
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index)?;
        if let Some(path) = file_path(entry.name_raw()) {
            append(&path, entry.size(), &mut entry)?;
        }
    }
    if let Some(pointer) = pointer {
        append(Path::new(&pointer_in_zip()), pointer.len() as u64, &mut pointer.as_bytes())?;
    }
    let mut file = tar.into_inner()?;
    file.rewind()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn save(day: u32) -> String {
        format!(
            "<SaveGame><player><name>Mo</name></player><currentSeason>fall</currentSeason>\
             <dayOfMonth>{day}</dayOfMonth><year>1</year>\
             <uniqueIDForThisGame>1</uniqueIDForThisGame></SaveGame>"
        )
    }

    /// Each entry has its name, its text and the year of its writing. Gives the day of the farm,
    /// and the saves' files in the tar.
    fn restored(entries: &[(&str, &str, u16)]) -> (u32, Vec<(String, String)>) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut zip = zip::ZipWriter::new(file.reopen().unwrap());
        for (name, text, year) in entries {
            let time = zip::DateTime::from_date_and_time(*year, 1, 1, 0, 0, 0).unwrap();
            let options = zip::write::SimpleFileOptions::default().last_modified_time(time);
            zip.start_file(*name, options).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        let backup = Restorable::open(file.path()).unwrap();
        let mut files = Vec::new();
        for entry in tar::Archive::new(backup.tar).entries().unwrap() {
            let entry = entry.unwrap();
            let path = entry.path().unwrap().display().to_string();
            if path.starts_with("Saves/") {
                files.push((path, io::read_to_string(entry).unwrap()));
            }
        }
        (backup.farm.date.day, files)
    }

    #[test]
    fn a_copy_of_the_saves_folder_never_stands_in_for_it() {
        let (live, copy, pointer) = (save(9), save(2), pointer_in_zip());
        let saves =
            [("A copy/A_1", &*copy, 2027), ("A_1/A_1", &*live, 2026), ("old/A_1", &*copy, 2027)];
        let data = [(MANIFEST, "{}", 2027), (&*pointer, r#"{"SaveNameToLoad":"A_1"}"#, 2027)];
        for entries in [saves.to_vec(), [&saves[..], &data[..]].concat()] {
            assert_eq!(restored(&entries), (9, vec![("Saves/A_1/A_1".into(), live.clone())]));
        }
    }

    #[test]
    fn the_farm_that_was_played_last_is_hosted_however_the_zip_spells_its_paths() {
        for [last, other] in [["A_1\\A_1", "B_2\\B_2"], ["./A_1/A_1", "./B_2/B_2"], ["A_1", "B_2"]]
        {
            let (day, files) = restored(&[(last, &save(9), 2027), (other, &save(2), 2020)]);
            assert_eq!((day, &files[0]), (9, &("Saves/A_1/A_1".into(), save(9))), "{last}");
        }
    }
}
