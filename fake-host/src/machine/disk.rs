//! Changes to a fake's files on a caller's behalf. A volume may be a folder of the user's, so whatever
//! would be lost on disk is set aside first, and no link is followed.

use crate::project::below;
use bytes::Bytes;
use runtime::{Files, OWNERSHIP_MARKER, SET_ASIDE};
use std::{fs, io, path::Path};

/// A volume in memory has no empty folders, so this file, which no listing shows, keeps one in being.
pub(super) fn keeper(folder: &str) -> String {
    format!("{}/{OWNERSHIP_MARKER}.folder", folder.trim_end_matches('/'))
}

/// No listing shows these, so that a copy of a whole volume can be put back.
pub(super) fn is_set_aside(files: &Files, path: &str) -> bool {
    let (volume, within) = files.locate(path);
    volume.folder().is_some() && below(within, SET_ASIDE).is_some()
}

/// Why a path must be left alone, if it must.
pub(super) fn protection(files: &Files, path: &str) -> Option<&'static str> {
    let (volume, within) = files.locate(path);
    if within.split('/').any(|part| part.starts_with(OWNERSHIP_MARKER)) {
        return Some("the fake's own marks");
    }
    let folder = volume.folder()?;
    if is_set_aside(files, path) {
        return Some("the files that were set aside");
    }
    let mut steps = Path::new(within).ancestors().filter(|step| !step.as_os_str().is_empty());
    steps.any(|step| folder.join(step).is_symlink()).then_some("a link in the state folder")
}

fn spare(files: &Files, path: &str) {
    if files.locate(path).0.folder().is_some() {
        files.spare(path);
    }
}

pub(super) fn put(files: &Files, path: &str, content: Bytes) -> io::Result<()> {
    spare(files, path);
    files.write(path, content)
}

/// What `change` sets aside shares one shelf.
pub(super) fn in_one_go<E: From<io::Error>>(
    files: &Files,
    change: impl FnOnce() -> Result<(), E>,
) -> Result<(), E> {
    files.mounts().for_each(|(_, volume)| volume.hold());
    let changed = change();
    files.mounts().for_each(|(_, volume)| volume.release());
    files.mounts().try_for_each(|(_, volume)| volume.flush())?;
    changed
}

/// What lies at and below a path, but for what is protected.
#[derive(Default)]
struct Tree {
    files: Vec<String>,
    /// Each before those in it.
    folders: Vec<String>,
}

impl Tree {
    /// It stays on one volume.
    fn at(files: &Files, root: &str) -> Self {
        let (mut tree, mut waiting) = (Self::default(), vec![root.to_owned()]);
        while let Some(path) = waiting.pop() {
            let is_elsewhere = path != root && files.mounts().any(|(mount, _)| mount == path);
            if is_elsewhere || protection(files, &path).is_some() {
                continue;
            }
            let names = files.list(&path);
            let (volume, within) = files.locate(&path);
            let is_folder_on_disk = volume.folder().is_some_and(|it| it.join(within).is_dir());
            if names.is_empty() && files.exists(&path) && !is_folder_on_disk {
                tree.files.push(path);
                continue;
            }
            if files.exists(&keeper(&path)) {
                tree.files.push(keeper(&path));
            }
            waiting
                .extend(names.iter().map(|name| format!("{}/{name}", path.trim_end_matches('/'))));
            tree.folders.push(path);
        }
        tree
    }
}

/// Every file below `root`.
pub(super) fn contents(files: &Files, root: &str) -> io::Result<Vec<(String, Bytes)>> {
    let read = |path: String| files.read(&path).map(|content| (path, content));
    Tree::at(files, root).files.into_iter().map(read).collect()
}

/// Removes a file, or a folder with all in it. A volume's own folder stays.
pub(super) fn remove(files: &Files, root: &str) -> io::Result<()> {
    let tree = Tree::at(files, root);
    in_one_go(files, || {
        tree.files.iter().try_for_each(|path| {
            if !path.ends_with(&keeper("")) {
                spare(files, path);
            }
            files.remove(path)
        })
    })?;
    for path in tree.folders.iter().rev() {
        let (volume, within) = files.locate(path);
        if let Some(folder) = volume.folder().filter(|_| !volume.is_foreign() && !within.is_empty())
        {
            // One that still holds something protected stays.
            fs::remove_dir(folder.join(within)).ok();
        }
    }
    Ok(())
}

pub(super) fn clear_outside_the_volumes(files: &Files) -> io::Result<()> {
    remove(files, "/")
}
