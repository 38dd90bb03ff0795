//! Makes a backup ready to be put into a new server: a tar of its saves' volume, and its settings.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use junimo_save_file::{Save, Source};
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
        let saves = Source::open(path).map_err(|why| format!("it {why}"))?.saves().to_vec();
        let has_mod_data = zip.index_for_name(MANIFEST).is_some();
        let name = if has_mod_data {
            contents::active_save(path)
        } else {
            // SMAPI's zips do not say which farm is hosted, so take the one that was played last.
            let mut written = |save: &junimo_save_file::Found| {
                let file = save.folder.join(&save.name);
                zip.by_name(&file.to_string_lossy()).ok()?.last_modified()
            };
            saves.iter().max_by_key(|save| written(save)).map(|save| save.name.clone())
        };
        let farm = contents.farm(name.as_deref())?.clone();
        let name = name.unwrap_or_default();

        let mut moves = vec![(MOD_DATA.into(), ".smapi".to_owned())];
        moves.extend(saves.into_iter().map(|it| (it.folder, format!("Saves/{}", it.name))));
        let pointer = (!has_mod_data).then(|| serde_json::json!({"SaveNameToLoad": name}));
        let tar = repack(&mut zip, &moves, pointer.map(|it| it.to_string()));
        let tar = tar.map_err(|why| format!("it cannot be unpacked into TMPDIR: {why}"))?;
        Ok(Self { name, farm, tar, settings: text_in_zip(path, SETTINGS_COPY) })
    }
}

/// `moves` has folders of the zip, each with its place in the tar.
fn repack(
    zip: &mut ZipArchive<File>,
    moves: &[(std::path::PathBuf, String)],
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
        // As the reader of saves does, which has also refused every path that leaves the zip.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        if !name.ends_with('/') {
            append(Path::new(name.trim_start_matches("./")), entry.size(), &mut entry)?;
        }
    }
    if let Some(pointer) = pointer {
        append(Path::new(&pointer_in_zip()), pointer.len() as u64, &mut pointer.as_bytes())?;
    }
    let mut file = tar.into_inner()?;
    file.rewind()?;
    Ok(file)
}
