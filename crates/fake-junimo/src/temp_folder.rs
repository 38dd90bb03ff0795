//! A stack's private folder, and the sweep for those that killed stacks have left.

use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};
use tempfile::TempDir;

const PREFIX: &str = "fake-junimo-";
const LOCK_FILE: &str = "stack.lock";
/// Written only once the file is locked, so that a stack that is just starting never looks dead.
const MARK: &str = "A Fake Junimo stack locks this file while it runs. Once it is free, the next stack removes this folder.\n";

/// It goes when it is dropped.
pub(crate) struct TempFolder {
    folder: TempDir,
    /// The system lets go of the lock however the process ends, and no reused process id can mislead it.
    _lock: File,
}

impl TempFolder {
    /// Also removes what this user's dead stacks have left beside it.
    pub(crate) fn create_in(parent: &Path) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder =
            tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(parent)?;
        let mut lock = File::create_new(folder.path().join(LOCK_FILE))?;
        // Where files cannot be locked, the folder stays unmarked, and nobody sweeps it.
        if lock.try_lock().is_ok() {
            lock.write_all(MARK.as_bytes())?;
        }
        sweep(parent, lock.metadata()?.uid());
        Ok(Self { folder, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn sweep(parent: &Path, user: u32) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        // An entry's metadata is that of a link itself, so no link is followed.
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == user);
        if is_ours && is_abandoned(&entry.path().join(LOCK_FILE)) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

fn is_abandoned(lock: &Path) -> bool {
    lock.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == MARK.len() as u64)
        && fs::read(lock).is_ok_and(|text| text == MARK.as_bytes())
        && File::options().write(true).open(lock).is_ok_and(|file| file.try_lock().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_folders_of_this_users_dead_stacks_are_swept() {
        let parent = tempfile::tempdir().unwrap();
        let living = TempFolder::create_in(parent.path()).unwrap();
        let plant = |name: &str, lock: Option<&str>| {
            let folder = parent.path().join(name);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("id_ed25519"), "key").unwrap();
            if let Some(text) = lock {
                fs::write(folder.join(LOCK_FILE), text).unwrap();
            }
            folder
        };
        let dead = plant("fake-junimo-dead", Some(MARK));
        let link = parent.path().join("fake-junimo-link");
        std::os::unix::fs::symlink(plant("a-copy", Some(MARK)), &link).unwrap();
        let kept =
            [plant("fake-junimo-0.1.0", None), plant("fake-junimo-starting", Some("")), link];

        sweep(parent.path(), dead.metadata().unwrap().uid() + 1);
        assert!(dead.exists(), "it is another user's");
        let _next = TempFolder::create_in(parent.path()).unwrap();
        assert!(!dead.exists());
        assert!(living.path().exists());
        assert!(kept.iter().all(|folder| folder.join("id_ed25519").exists()));
    }
}
