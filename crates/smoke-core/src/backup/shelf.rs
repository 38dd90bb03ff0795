//! The folder that `--to` names: its lock, the names of backups, and what may be deleted from it.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::num::NonZeroUsize;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use tempfile::NamedTempFile;

use super::Error;
use super::manifest::Manifest;
use super::retention::survivors;
use crate::image;
use crate::reach::Budget;
use crate::reach::FailureKind;

const LOCK: &str = ".smoke-backup.lock";
const UNFINISHED: &str = ".smoke-backup-unfinished-";
/// Both the folder for damaged copies and the end of their names, so that no `*.zip` finds them.
const DAMAGED: &str = "damaged";
/// Of up to four bytes each, where a file's name may have 255.
const MAX_NAME_LETTERS: usize = 48;
const LOCK_POLL: Duration = Duration::from_millis(50);

/// Holds the lock while it lives.
pub struct Shelf {
    folder: PathBuf,
    _lock: File,
}

pub struct Stored {
    pub path: PathBuf,
    pub manifest: Manifest,
}

#[derive(Default)]
pub struct Pruned {
    pub removed: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Shelf {
    /// Waits for any other backup into this folder to end.
    pub async fn lock(folder: &Path, budget: &Budget) -> Result<Self, Error> {
        make_private(folder)?;
        let mut options = File::options();
        let lock = options.append(true).create(true).mode(0o600).open(folder.join(LOCK))?;
        image::hand_over(&lock, folder);
        while let Err(error) = lock.try_lock() {
            if let TryLockError::Error(error) = error {
                return Err(error.into());
            }
            budget.pause(LOCK_POLL).await.map_err(|failure| match failure.kind {
                FailureKind::TimedOut => io::Error::other("another backup holds its lock").into(),
                _ => Error::Host(failure),
            })?;
        }
        // Only a process that was killed leaves one of these.
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(Self { folder: std::path::absolute(folder)?, _lock: lock })
    }

    pub fn history(&self) -> Vec<Stored> {
        history(&self.folder)
    }

    /// Only its owner can read it, and it is removed unless it is given a name.
    pub fn new_file(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::with_prefix_in(UNFINISHED, &self.folder)
    }

    pub fn free_name(&self, save: &str, made: Timestamp) -> String {
        let safe = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
        let save: String = save.chars().take(MAX_NAME_LETTERS).map(safe).collect();
        let stem = format!("{save}-{}", made.strftime("%FT%H%M%SZ"));
        let is_taken = |name: &str| {
            let paths = [self.folder.join(name), self.damaged(name)];
            paths.iter().any(|path| path.symlink_metadata().is_ok())
        };
        let (mut name, mut count) = (format!("{stem}.zip"), 1);
        while is_taken(&name) {
            count += 1;
            name = format!("{stem}_{count}.zip");
        }
        name
    }

    fn damaged(&self, name: &str) -> PathBuf {
        self.folder.join(DAMAGED).join(format!("{name}.{DAMAGED}"))
    }

    /// Never replaces a file.
    pub fn store(&self, file: NamedTempFile, name: &str, is_whole: bool) -> io::Result<PathBuf> {
        let path = if is_whole { self.folder.join(name) } else { self.damaged(name) };
        let folder = path.parent().unwrap_or(&self.folder);
        make_private(folder)?;
        if !is_whole {
            image::hand_over(&File::open(folder)?, &self.folder);
        }
        image::hand_over(file.as_file(), &self.folder);
        file.persist_noclobber(&path)?;
        // The new name must be on the disk before an older backup leaves it.
        File::open(folder)?.sync_all()?;
        Ok(path)
    }

    /// `newest` has just been verified. An older backup is spared in another's stead only if it
    /// is still whole, and one that is not stays where it is.
    pub fn prune(
        &self,
        newest: &Manifest,
        keep: NonZeroUsize,
        is_whole: impl Fn(&Path) -> bool,
    ) -> Pruned {
        let mut all = ours_in(&self.folder, "");
        all.retain(|it| it.manifest.is_of_same_farm(newest));
        let (mut pruned, mut verified) = (Pruned::default(), vec![self.folder.join(&newest.file)]);
        let spared = loop {
            let made: Vec<_> = all.iter().map(|it| it.manifest.made).collect();
            let spared = survivors(&made, keep.get());
            let unverified = spared.iter().find(|place| !verified.contains(&all[**place].path));
            match unverified.filter(|_| spared.len() < all.len()) {
                Some(&place) if is_whole(&all[place].path) => {
                    verified.push(all[place].path.clone())
                }
                Some(&place) => {
                    let name = all.remove(place).manifest.file;
                    pruned.warnings.push(format!("{name} is no longer whole, and was left alone"));
                }
                None => break spared,
            }
        };
        for (place, Stored { path, manifest }) in all.into_iter().enumerate() {
            if !spared.contains(&place) && manifest.file != newest.file {
                match fs::remove_file(&path) {
                    Ok(()) => pruned.removed.push(path),
                    Err(why) => {
                        pruned.warnings.push(format!("{} was not deleted: {why}", manifest.file))
                    }
                }
            }
        }
        pruned
    }
}

/// Every copy that smoke has made here, whole or damaged, newest first.
pub fn history(folder: &Path) -> Vec<Stored> {
    let mut all = ours_in(folder, "");
    all.extend(ours_in(&folder.join(DAMAGED), &format!(".{DAMAGED}")));
    all.sort_by_key(|it| Reverse(it.manifest.number));
    all
}

/// Plain files that still have the name that smoke gave them, newest first.
fn ours_in(folder: &Path, ending: &str) -> Vec<Stored> {
    let ours = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let name = name.to_str()?.strip_suffix(ending).filter(|it| it.ends_with(".zip"))?;
        entry.file_type().ok().filter(|kind| kind.is_file())?;
        let manifest = Manifest::read(&entry.path()).filter(|it| it.file == name)?;
        Some(Stored { path: entry.path(), manifest })
    };
    let mut all: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(ours).collect();
    all.sort_by_key(|it| Reverse((it.manifest.number, it.manifest.made)));
    all
}

fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

#[cfg(test)]
mod tests;
