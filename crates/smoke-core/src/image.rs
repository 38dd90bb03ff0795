//! What differs when smoke runs in a container, beside the server.

use std::fs::File;
use std::io;
use std::os::unix::fs::{MetadataExt, fchown};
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
    let folder = folder.metadata()?;
    fchown(file, Some(folder.uid()), Some(folder.gid()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backup_stays_private_in_a_folder_of_root_that_all_may_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        // Only root may give a file to root.
        let _ = follow(file.as_file(), Path::new("/"));
        assert_eq!(file.path().metadata().unwrap().mode() & 0o777, 0o600);
    }
}
