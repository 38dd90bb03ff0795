//! One monitor for each target and state folder. The system frees a lock when its process ends.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;

use smoke_core::state::StateDir;

const FOLDER: &str = "locks";

pub fn take(state: &StateDir, key: &str) -> Result<File, TryLockError> {
    let folder = state.path().join(FOLDER);
    let open = || {
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        File::options().append(true).create(true).open(folder.join(state.salt().fingerprint(key)))
    };
    let file = open().map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

pub fn is_any_held(state: &StateDir) -> bool {
    let entries = fs::read_dir(state.path().join(FOLDER)).into_iter().flatten().flatten();
    let mut files = entries.filter_map(|entry| File::open(entry.path()).ok());
    files.any(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
