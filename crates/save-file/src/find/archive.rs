//! A zip, read in place. Nothing is unpacked to a disk.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::FindError;
use super::layout::{Listing, MAX_LEVEL};
use crate::Error;
use crate::limits::{MAX_ENTRIES, MAX_FILE_BYTES, MAX_ZIP_BYTES};

#[derive(Debug)]
pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// Each file's index in the zip.
    files: BTreeMap<PathBuf, usize>,
    folders: BTreeMap<PathBuf, Listing>,
    opened: BTreeSet<usize>,
}

pub fn is_zip(path: &Path) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut head)?;
    Ok(head == b"PK")
}

impl From<ZipError> for FindError {
    fn from(error: ZipError) -> Self {
        Self::DamagedZip(error.to_string())
    }
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, FindError> {
        let mut zip = match ZipArchive::new(BufReader::new(File::open(path)?)) {
            Err(ZipError::InvalidArchive(_)) => {
                let why = "the list of files at its end is cut off or broken";
                return Err(FindError::DamagedZip(why.to_owned()));
            }
            opened => opened?,
        };
        if zip.len() > MAX_ENTRIES {
            return Err(FindError::TooManyEntries);
        }
        if zip.has_overlapping_entries()? {
            return Err(FindError::Overlapping);
        }
        let twice = || FindError::DamagedZip("two entries have one name".to_owned());
        if zip.has_duplicate_names() {
            return Err(twice());
        }
        let mut files = BTreeMap::new();
        let mut folders = BTreeMap::<PathBuf, Listing>::new();
        let mut total = 0u64;
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            // Some of Windows' tools part a path with backslashes.
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            if entry.is_symlink() || leaves_root(&name) {
                return Err(FindError::LeavesZip(name));
            }
            total = total.saturating_add(entry.size());
            if total > MAX_ZIP_BYTES {
                return Err(FindError::ZipTooLarge);
            }
            let parts: Vec<&str> = name.split('/').filter(|p| !matches!(*p, "" | ".")).collect();
            let is_file = !name.ends_with('/');
            for (level, part) in parts.iter().enumerate().take(MAX_LEVEL + 1) {
                let listing = folders.entry(parts[..level].iter().collect()).or_default();
                let is_leaf = is_file && level + 1 == parts.len();
                let names = if is_leaf { &mut listing.files } else { &mut listing.folders };
                names.insert((*part).to_owned());
            }
            if is_file && files.insert(parts.iter().collect(), index).is_some() {
                return Err(twice());
            }
        }
        Ok(Self { zip, files, folders, opened: BTreeSet::new() })
    }

    pub fn list(&self, folder: &Path) -> Listing {
        self.folders.get(folder).cloned().unwrap_or_default()
    }

    pub fn file(&mut self, path: &Path) -> Result<Box<dyn Read + '_>, Error> {
        let index = *self.files.get(path).ok_or(Error::Missing)?;
        self.opened.insert(index);
        let entry = self.zip.by_index(index).map_err(|error| Error::Packing(error.to_string()))?;
        let left = entry.size();
        if left > MAX_FILE_BYTES {
            return Err(Error::TooLarge);
        }
        Ok(Box::new(Declared { entry, left }))
    }

    /// Unpacks each file that was not opened yet, which tests its checksum.
    pub fn check_unread(&mut self) -> Result<(), FindError> {
        for (path, index) in self.files.clone() {
            if !self.opened.contains(&index) {
                self.file(&path)
                    .and_then(|mut file| Ok(io::copy(&mut file, &mut io::sink())?))
                    .map_err(|cause| FindError::Entry {
                        name: path.display().to_string(),
                        cause,
                    })?;
            }
        }
        Ok(())
    }
}

fn leaves_root(name: &str) -> bool {
    let has_drive = matches!(name.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic());
    has_drive || name.starts_with('/') || name.split('/').any(|part| part == "..")
}

/// Holds an entry to the size that it declares, on which the limits rest.
struct Declared<R> {
    entry: R,
    left: u64,
}

impl<R: Read> Read for Declared<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.entry.read(into)?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| {
            io::Error::new(io::ErrorKind::InvalidData, "it is larger than the zip declares")
        })?;
        Ok(count)
    }
}
