//! One data volume, and the seam of `disk-full`.

use crate::Error;
use bytes::Bytes;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

/// A fake writes to a folder only if this file is in it. Emptiness proves nothing.
pub const OWNERSHIP_MARKER: &str = ".fake-junimo";
pub const MAX_FILE_BYTES: u64 = 256 << 20;
const ENOSPC: i32 = 28;
const EROFS: i32 = 30;

/// `None` is a file that is absent.
type Contents = BTreeMap<String, Option<Bytes>>;

#[derive(Default)]
pub(super) struct Memory {
    /// Hides what the folder holds under the same path.
    pub overlay: Contents,
    /// What each changed path held at the checkpoint.
    undo: Contents,
    /// The time of each write on the fake's clock, and the time that the disk gave it.
    pub modified: BTreeMap<String, (Timestamp, Option<Timestamp>)>,
    full: bool,
    read_only: bool,
    pub treasured: bool,
    pub held: bool,
    pub spared: BTreeSet<String>,
}

pub struct Volume {
    folder: Option<PathBuf>,
    writes_to_folder: bool,
    _lock: Option<File>,
    pub(super) memory: Mutex<Memory>,
}

impl Volume {
    pub fn in_memory() -> Arc<Self> {
        Arc::new(Self {
            folder: None,
            writes_to_folder: false,
            _lock: None,
            memory: Mutex::default(),
        })
    }

    /// A real folder. Without [`OWNERSHIP_MARKER`] it is only read, and changes stay in memory.
    pub fn at(folder: impl Into<PathBuf>) -> Arc<Self> {
        let folder = folder.into();
        let writes_to_folder = folder.join(OWNERSHIP_MARKER).is_file();
        Arc::new(Self {
            folder: Some(folder),
            writes_to_folder,
            _lock: None,
            memory: Mutex::default(),
        })
    }

    /// Takes a folder that the user named for our state, and locks it against other stacks.
    /// One that holds somebody else's files is refused.
    pub fn claim(folder: &Path) -> Result<Arc<Self>, Error> {
        let refuse = |cause: &dyn std::fmt::Display| Error::file(folder, cause);
        fs::create_dir_all(folder).map_err(|error| refuse(&error))?;
        let marker = folder.join(OWNERSHIP_MARKER);
        if !marker.is_file()
            && fs::read_dir(folder).map_err(|error| refuse(&error))?.next().is_some()
        {
            return Err(refuse(&"it holds files that no fake made; choose a new or empty folder"));
        }
        let lock = File::options()
            .append(true)
            .create(true)
            .open(marker)
            .map_err(|error| refuse(&error))?;
        lock.try_lock().map_err(|error| match error {
            fs::TryLockError::WouldBlock => {
                refuse(&"the folder is in use by another running stack")
            }
            fs::TryLockError::Error(error) => refuse(&error),
        })?;
        let folder = Some(folder.to_owned());
        Ok(Arc::new(Self {
            folder,
            writes_to_folder: true,
            _lock: Some(lock),
            memory: Mutex::default(),
        }))
    }

    /// A real folder that is not ours, and may hold real saves and tokens.
    pub fn is_foreign(&self) -> bool {
        self.folder.is_some() && !self.writes_to_folder
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(super) fn own_folder(&self) -> Option<&Path> {
        self.folder().filter(|_| self.writes_to_folder)
    }

    /// For a fault: writes fail as on a read-only mount.
    pub fn set_read_only(&self, read_only: bool) {
        self.memory.lock().read_only = read_only;
    }

    pub fn is_full(&self) -> bool {
        self.memory.lock().full
    }

    pub(crate) fn set_full(&self, full: bool) {
        self.memory.lock().full = full;
    }

    /// Makes the present content the one that `rewind` returns to.
    pub(crate) fn checkpoint(&self) {
        self.memory.lock().undo.clear();
    }

    /// Reads see the checkpoint again. The folder changes only with later writes. A treasured one
    /// waits for [`Self::release`] too.
    pub(crate) fn rewind(&self) {
        let mut memory = self.memory.lock();
        let undo = memory.undo.clone();
        if memory.treasured {
            memory.held = true;
            memory.spared.extend(undo.keys().cloned());
        }
        memory.overlay.extend(undo);
    }

    /// Names come from players and settings, so they must not lead out of the volume.
    fn on_disk(&self, path: &str) -> io::Result<Option<PathBuf>> {
        if path.split('/').any(|part| part == "..") {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the path leads out of its volume",
            ));
        }
        Ok(self.folder.as_ref().map(|folder| folder.join(path)))
    }

    pub(super) fn read(&self, path: &str) -> io::Result<Bytes> {
        let remembered = self.memory.lock().overlay.get(path).cloned();
        match (remembered, self.on_disk(path)?) {
            (Some(Some(content)), _) => Ok(content),
            (None, Some(file)) => Ok(crate::text_file::read_bytes(&file, MAX_FILE_BYTES)?.into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    pub(super) fn exists(&self, path: &str) -> bool {
        let remembered = self.memory.lock().overlay.get(path).map(Option::is_some);
        remembered.unwrap_or_else(|| {
            self.on_disk(path).ok().flatten().is_some_and(|file| file.exists())
                || !self.list(path).is_empty()
        })
    }

    pub(super) fn change(&self, path: &str, content: Option<Bytes>) -> io::Result<()> {
        self.on_disk(path)?;
        if self.memory.lock().read_only {
            return Err(io::Error::from_raw_os_error(EROFS));
        }
        if content.is_some() && self.is_full() {
            return Err(io::Error::from_raw_os_error(ENOSPC));
        }
        if !self.memory.lock().undo.contains_key(path) {
            let before = self.read(path).ok();
            self.memory.lock().undo.insert(path.to_owned(), before);
        }
        let hidden = self.memory.lock().overlay.insert(path.to_owned(), content);
        if self.memory.lock().held {
            return Ok(());
        }
        self.flush().inspect_err(|_| {
            let mut memory = self.memory.lock();
            if memory.overlay.remove(path).is_some() {
                memory.overlay.extend(hidden.map(|hidden| (path.to_owned(), hidden)));
            }
        })
    }

    /// As on a real disk, each write changes the file's time, even while the clock stands still.
    pub(super) fn touch(&self, path: &str, at: Timestamp) {
        let last = self.memory.lock().modified.get(path).map(|(last, _)| *last);
        let tie = last.filter(|last| (0..1_000_000).contains(&last.duration_since(at).as_nanos()));
        let at = tie.map_or(at, |last| last + Duration::from_nanos(1));
        let on_disk = self.modified_on_disk(path);
        self.memory.lock().modified.insert(path.to_owned(), (at, on_disk));
    }

    /// Somebody else's write to the folder moves the time on too.
    pub(super) fn modified(&self, path: &str) -> Option<Timestamp> {
        let (remembered, now) =
            (self.memory.lock().modified.get(path).copied(), self.modified_on_disk(path));
        let Some((at, then)) = remembered else { return now };
        let since = now.zip(then).map(|(now, then)| now.duration_since(then));
        at.checked_add(since.unwrap_or_default()).ok()
    }

    pub(super) fn modified_on_disk(&self, path: &str) -> Option<Timestamp> {
        self.on_disk(path).ok()??.metadata().ok()?.modified().ok()?.try_into().ok()
    }

    pub(super) fn make_folder(&self, path: &str) -> io::Result<()> {
        self.on_disk(path)?.filter(|_| self.writes_to_folder).map_or(Ok(()), fs::create_dir_all)
    }

    pub(super) fn list(&self, folder: &str) -> BTreeSet<String> {
        let entries =
            self.on_disk(folder).ok().flatten().and_then(|folder| fs::read_dir(folder).ok());
        let on_disk = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut names: BTreeSet<_> =
            on_disk.map(|name| name.to_string_lossy().into_owned()).collect();
        let (mut emptied, mut filled) = (BTreeSet::new(), BTreeSet::new());
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        for (path, content) in self.memory.lock().overlay.range(prefix.clone()..) {
            let Some(below) = path.strip_prefix(&prefix) else { break };
            if content.is_some() {
                filled.extend(below.split('/').next().map(str::to_owned));
            } else if let Some((child, _)) = below.split_once('/') {
                emptied.insert(child.to_owned());
            } else {
                names.remove(below);
            }
        }
        emptied.retain(|child| {
            !filled.contains(child)
                && self.list(format!("{folder}/{child}").trim_matches('/')).is_empty()
        });
        names.extend(filled.into_iter().filter(|name| !name.is_empty()));
        names.retain(|name| !emptied.contains(name));
        names.retain(|name| !name.starts_with(OWNERSHIP_MARKER));
        names
    }
}

/// Writes beside the file, then renames over it.
pub(super) fn replace(file: &Path, content: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let draft = folder
        .join(format!("{OWNERSHIP_MARKER}.{}", file.file_name().unwrap_or_default().display()));
    let written = File::create(&draft)
        .and_then(|mut draft| draft.write_all(content).and_then(|()| draft.sync_all()));
    written.and_then(|()| fs::rename(&draft, file)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_folder_is_read_but_never_changed() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("save"), "real").unwrap();
        let volume = Volume::at(folder.path());
        assert_eq!(volume.read("save").unwrap(), "real");
        volume.change("save", None).unwrap();
        volume.change("new/file", Some("ours".into())).unwrap();
        assert_eq!(volume.list(""), BTreeSet::from(["new".into()]));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read(folder.path().join("save")).unwrap(), b"real");
        assert!(Volume::claim(folder.path()).is_err());
    }

    #[test]
    fn a_full_volume_refuses_writes_and_keeps_what_it_has() {
        let folder = tempfile::tempdir().unwrap();
        let volume = Volume::claim(folder.path()).unwrap();
        volume.change("save", Some("old".into())).unwrap();
        volume.set_full(true);
        assert_eq!(
            volume.change("save", Some("new".into())).unwrap_err().kind(),
            io::ErrorKind::StorageFull
        );
        assert_eq!(fs::read(folder.path().join("save")).unwrap(), b"old");
    }

    #[test]
    fn a_claimed_folder_is_locked_and_cannot_be_left() {
        let folder = tempfile::tempdir().unwrap();
        let volume = Volume::claim(folder.path()).unwrap();
        assert!(
            Volume::claim(folder.path())
                .err()
                .unwrap()
                .to_string()
                .contains("another running stack")
        );
        assert!(volume.change("../outside", Some("x".into())).is_err());
    }
}
