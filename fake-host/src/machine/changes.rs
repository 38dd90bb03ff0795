//! Writes and removals in a container, for `docker cp` and for commands.

use super::{Machine, Node, absolute, disk, files::MOD_MANIFEST};
use crate::project::{Container, SAVES, below};
use bytes::Bytes;
use runtime::cite;
use std::io;

const READ_ONLY: &str = "Read-only file system";

pub(crate) enum Denied {
    /// The system's own words.
    System(String),
    NotModelled(String),
}

impl From<io::Error> for Denied {
    fn from(error: io::Error) -> Self {
        let text = error.to_string();
        Self::System(text.split(" (os error").next().unwrap_or_default().into())
    }
}

/// An absolute path, with a file's content or with `None` for a folder.
pub(crate) type Placed = (String, Option<Bytes>);

impl Machine {
    pub fn may_change(&self, container: &Container, path: &str) -> Result<(), Denied> {
        if let Some(what) = disk::protection(&container.fake().files, path) {
            return Err(Denied::NotModelled(format!("a change to {what}: {path}")));
        }
        if container.script_files().contains(&path) {
            return Err(Denied::NotModelled(format!("a change to {path}")));
        }
        match container.spec.mount_of(path) {
            Some(mount) if !mount.writable => Err(Denied::System(READ_ONLY.into())),
            _ => Ok(()),
        }
    }

    /// Writes files and makes folders, with the folders above them. The caller has seen to it that
    /// nothing of the other kind is in the way.
    pub fn place(&self, container: &Container, entries: &[Placed]) -> Result<(), Denied> {
        let files = &container.fake().files;
        entries.iter().try_for_each(|(path, _)| self.may_change(container, path))?;
        entries.iter().try_for_each(|(path, _)| forget_play_on(container, path))?;
        disk::in_one_go(files, || {
            for (path, content) in entries {
                if let Some(content) = content {
                    disk::put(files, path, content.clone())?;
                }
            }
            for (path, _) in entries.iter().rev().filter(|(_, content)| content.is_none()) {
                self.keep_folder(container, path)?;
            }
            Ok(())
        })
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn delete(&self, container: &Container, path: &str) -> Result<(), Denied> {
        self.may_change(container, path)?;
        let mounts = self.mounts(container);
        let fixed = mounts.iter().map(|mount| mount.destination.as_str());
        let mut fixed = fixed.chain(container.script_files().iter().copied()).chain([MOD_MANIFEST]);
        let is_a_mount = mounts.iter().any(|mount| mount.destination == path);
        if let Some(inner) =
            fixed.find(|it| below(it, path).is_some() && !(is_a_mount && *it == path))
        {
            return Err(Denied::NotModelled(format!("the removal of {inner}")));
        }
        self.journal("WRITE", path, 200, cite!("host.exec-commands"));
        disk::remove(&container.fake().files, path)?;
        // A full disk may lose an emptied folder, but must not keep a file from being removed.
        self.keep_folder(container, &absolute(path, "..")).ok();
        if is_a_mount { Err(Denied::System("Device or resource busy".into())) } else { Ok(()) }
    }

    fn keep_folder(&self, container: &Container, path: &str) -> io::Result<()> {
        match self.node(container, path) {
            None => container.fake().files.write(&disk::keeper(path), Bytes::new()),
            Some(_) => Ok(()),
        }
    }

    /// The file, if any, that stands where a folder above `path` would have to be.
    pub fn file_above(&self, container: &Container, path: &str) -> Option<String> {
        let mut above = path.match_indices('/').skip(1).map(|(end, _)| &path[..end]);
        let is_file = |path: &&str| {
            let files = &container.fake().files;
            files.read(path).is_ok()
                || (container.script_files().contains(path) || *path == MOD_MANIFEST)
                    && !matches!(self.node(container, path), None | Some(Node::Folder(_)))
        };
        above.find(is_file).map(str::to_owned)
    }
}

/// The server only reads a real save, and keeps what is played on it under `played`. When the save is
/// written again, as in a restore, that must go, or the server would boot on it.
fn forget_play_on(container: &Container, path: &str) -> io::Result<()> {
    let in_saves = below(path, &format!("{SAVES}/Saves")).and_then(|rest| rest.split_once('/'));
    let Some((name, _)) = in_saves.filter(|(folder, file)| folder == file) else { return Ok(()) };
    let (files, played) = (&container.fake().files, format!("{SAVES}/played"));
    let mut copies = files.list(&played).into_iter().map(|copy| format!("{played}/{copy}/{name}"));
    copies.try_for_each(|copy| disk::remove(files, &copy))
}
