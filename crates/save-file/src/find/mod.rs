//! Finds the saves in a save file, a save's folder, a `Saves` folder or a zip. It only reads.

mod archive;
mod layout;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::archive::Archive;
use self::layout::Listing;
use crate::limits::{MAX_ENTRIES, MAX_ZIP_BYTES};
use crate::{Error, INFO_FILE, Loaded, Save, SaveInfo, Slot, read_info, read_save};

/// Why no save can be taken from a path. A message reads on from the path.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("is neither a file nor a folder")]
    NotAFile,
    #[error("holds no save")]
    NoSave,
    #[error("holds no save, but it holds zips, such as {0:?}: name one zip")]
    OnlyZips(PathBuf),
    #[error("is a damaged zip: {0}")]
    DamagedZip(String),
    #[error("has an entry that leaves the zip: {0:?}")]
    LeavesZip(String),
    #[error("is refused as a zip bomb: its entries overlap")]
    Overlapping,
    #[error("is refused as a zip bomb: it unpacks to more than the limit of {} MiB", MAX_ZIP_BYTES >> 20)]
    ZipTooLarge,
    #[error("holds more than the limit of {MAX_ENTRIES} files and folders")]
    TooManyEntries,
    #[error("has an entry, {name:?}, that {cause}")]
    Entry { name: String, cause: Error },
}

/// A save that was found, whole or not.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The name of its main file, as in `Hill_391096332`.
    pub name: String,
    /// The folder of its files, from the source's root.
    pub folder: PathBuf,
}

impl Found {
    /// The server loads `NAME/NAME`. A save in a folder of another name is somebody's copy.
    pub fn is_copy(&self) -> bool {
        self.folder.file_name().is_some_and(|folder| folder != &*self.name)
    }
}

/// The result for each of a save's files. One that is not there is [`Error::Missing`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    pub found: Found,
    pub main: Result<Save, Error>,
    pub old: Result<Save, Error>,
    pub temporary: Result<Save, Error>,
    pub info: Result<SaveInfo, Error>,
}

impl Checked {
    /// Whether the main file is whole, and also its summary where there is one. The fallbacks do
    /// not count, as the game reads them only when the main file fails.
    pub fn is_whole(&self) -> bool {
        self.main.is_ok() && matches!(self.info, Ok(_) | Err(Error::Missing))
    }

    /// What the game would load.
    pub fn loaded(&self) -> Result<Loaded, Error> {
        crate::load(|slot| match slot {
            Slot::Main => self.main.clone(),
            Slot::Old => self.old.clone(),
            Slot::Temporary => self.temporary.clone(),
        })
    }
}

/// A path that holds at least one save.
#[derive(Debug)]
pub struct Source {
    store: Store,
    saves: Vec<Found>,
}

#[derive(Debug)]
enum Store {
    /// A file that is named alone is read alone, without its neighbours.
    File(PathBuf),
    Folder(PathBuf),
    Zip(Archive),
}

impl Source {
    /// Tells a zip from a save by its content, whatever its name.
    pub fn open(path: &Path) -> Result<Self, FindError> {
        let kind = fs::metadata(path)?;
        let (store, saves) = if kind.is_dir() {
            let name = last_part(&path.canonicalize()?);
            let saves = layout::find(&name, |folder| list(&path.join(folder)))?;
            (Store::Folder(path.to_owned()), saves)
        } else if !kind.is_file() {
            return Err(FindError::NotAFile);
        } else if archive::is_zip(path)? {
            let archive = Archive::open(path)?;
            let saves = layout::find("", |folder| Ok(archive.list(folder)))?;
            (Store::Zip(archive), saves)
        } else {
            let save = Found { name: last_part(path), folder: PathBuf::new() };
            (Store::File(path.to_owned()), vec![save])
        };
        Ok(Self { store, saves })
    }

    /// Never empty.
    pub fn saves(&self) -> &[Found] {
        &self.saves
    }

    /// The save of that name, and a copy of it only where there is no other.
    pub fn named(&self, name: &str) -> Option<&Found> {
        self.saves.iter().filter(|save| save.name == name).min_by_key(|save| save.is_copy())
    }

    /// Opens a file of a save's folder, such as `Slot::Old.file_name(&save.name)`.
    pub fn file(&mut self, save: &Found, name: &str) -> Result<Box<dyn Read + '_>, Error> {
        let path = match &mut self.store {
            Store::Zip(archive) => return archive.file(&save.folder.join(name)),
            Store::File(path) if name == save.name => path.clone(),
            Store::File(_) => return Err(Error::Missing),
            Store::Folder(root) => root.join(&save.folder).join(name),
        };
        // Opening a pipe would wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(Error::NotASave("it is not a file"));
        }
        Ok(Box::new(File::open(path)?))
    }

    /// Loads a save as the game does, with its fallbacks.
    pub fn load(&mut self, save: &Found) -> Result<Loaded, Error> {
        crate::load(|slot| self.read(save, slot))
    }

    /// Reads every file of every save. Of a zip it also unpacks all else, to test the checksums.
    pub fn check(&mut self) -> Result<Vec<Checked>, FindError> {
        let mut checked = Vec::new();
        for save in self.saves.clone() {
            checked.push(Checked {
                main: self.read(&save, Slot::Main),
                old: self.read(&save, Slot::Old),
                temporary: self.read(&save, Slot::Temporary),
                info: self.file(&save, INFO_FILE).and_then(read_info),
                found: save,
            });
        }
        if let Store::Zip(archive) = &mut self.store {
            archive.check_unread()?;
        }
        Ok(checked)
    }

    fn read(&mut self, save: &Found, slot: Slot) -> Result<Save, Error> {
        read_save(self.file(save, &slot.file_name(&save.name))?)
    }
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn list(folder: &Path) -> io::Result<Listing> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(folder)?.take(MAX_ENTRIES + 1) {
        let path = entry?.path();
        let names = if path.is_dir() { &mut listing.folders } else { &mut listing.files };
        names.insert(last_part(&path));
    }
    Ok(listing)
}
