//! What differs when smoke runs in a container, beside the server.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

/// The image `fake-junimo/smoke` sets it to `true`.
pub const VARIABLE: &str = "SMOKE_IN_CONTAINER";
/// Where the documented compose service mounts the host's folder for backups.
pub const BACKUPS: &str = "/backups";

pub fn is_inside() -> bool {
    std::env::var(VARIABLE).is_ok_and(|value| value == "true")
}

/// The container's root is not the operator, who must be able to read what it leaves in `folder`.
pub fn hand_over(file: &File, folder: &Path) {
    if is_inside() {
        // A file system without owners refuses, and that is no reason to lose a backup.
        let _ = follow(file, folder);
    }
}

fn follow(file: &File, folder: &Path) -> io::Result<()> {
    let (folder, own) = (folder.metadata()?, file.metadata()?);
    if folder.uid() != 0 {
        return fchown(file, Some(folder.uid()), Some(folder.gid()));
    }
    // Docker makes a missing folder as root, and then nothing tells who the operator is.
    let reading = if own.is_dir() { 0o055 } else { 0o044 };
    file.set_permissions(Permissions::from_mode(own.mode() | folder.mode() & reading))
}
