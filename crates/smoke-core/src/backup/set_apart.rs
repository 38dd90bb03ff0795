//! Moves the damaged saves of other farms to a part of the zip where nothing takes them for saves.
//! So an abandoned farm does not spoil each backup of the one that is played, and loses no file.

use std::fs::File;
use std::io;
use std::path::Path;

use junimo_save_file::Found;
use zip::{ZipArchive, ZipWriter};

use super::manifest::DAMAGED_SAVES;

pub fn set_apart(from: File, to: File, saves: &[Found]) -> io::Result<()> {
    let (mut from, mut to) = (ZipArchive::new(from)?, ZipWriter::new(to));
    for index in 0..from.len() {
        let entry = from.by_index_raw(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let is_moved = saves.iter().any(|save| is_part_of(save, &name));
        let name = if is_moved { format!("{DAMAGED_SAVES}/{name}") } else { name };
        to.raw_copy_file_rename(entry, name)?;
    }
    to.finish()?.sync_all()
}

fn is_part_of(save: &Found, entry: &str) -> bool {
    let is_loose = save.folder.as_os_str().is_empty();
    if is_loose {
        !entry.contains('/') && entry.starts_with(&save.name)
    } else {
        Path::new(entry).starts_with(&save.folder)
    }
}
