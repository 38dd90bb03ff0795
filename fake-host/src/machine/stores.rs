//! Whose files a fake's folders hold. A fake has one folder for its saves, while Docker may have many
//! volumes for them, so the files of those that are not in use wait in memory.

use super::{Machine, disk};
use crate::project::{Container, Kind, PROJECT_LABEL, below};
use bytes::Bytes;
use runtime::{Files, text_file};
use std::{collections::BTreeMap, io, path::Path, sync::Arc};

const SETTINGS_FILE: &str = "server-settings.json";
const MAX_SETTINGS_BYTES: u64 = 4 << 20;

/// A mount's source, or the id of a container that mounts nothing there.
type Owner = String;

struct Store {
    files: Files,
    /// `None` once its files were discarded.
    owner: Option<Owner>,
    /// Who has the files that the stack began with, until a compose project has inherited them.
    original: Option<Owner>,
    waiting: BTreeMap<Owner, Vec<(String, Bytes)>>,
}

pub(super) struct Stores {
    by_folder: BTreeMap<String, Store>,
    /// What each bound settings file held when it was last read.
    settings_read: BTreeMap<Owner, Vec<u8>>,
}

fn owner(container: &Container, folder: &str) -> Owner {
    container.spec.mount_of(folder).map_or(&container.id, |mount| &mount.source).clone()
}

impl Stores {
    pub fn of(presets: &[Arc<Container>]) -> Self {
        let mut by_folder = BTreeMap::new();
        for container in presets {
            let files = &container.fake().files;
            for (folder, _) in files.mounts() {
                by_folder.entry(folder.to_owned()).or_insert_with(|| Store {
                    files: files.clone(),
                    owner: Some(owner(container, folder)),
                    original: Some(owner(container, folder)),
                    waiting: BTreeMap::new(),
                });
            }
        }
        Self { by_folder, settings_read: BTreeMap::new() }
    }
}

impl Store {
    /// Files that the heir has already are not replaced.
    fn bequeath_to(&mut self, heir: &Owner) {
        let has_files = self.owner.as_ref() == Some(heir) || self.waiting.contains_key(heir);
        let Some(original) = self.original.take().filter(|_| !has_files) else { return };
        if self.owner.as_ref() == Some(&original) {
            self.owner = Some(heir.clone());
        } else if let Some(files) = self.waiting.remove(&original) {
            self.waiting.insert(heir.clone(), files);
        }
    }

    fn pass_to(&mut self, folder: &str, owner: Owner) -> io::Result<()> {
        if self.owner.as_ref() != Some(&owner) {
            if let Some(last) = &self.owner {
                self.waiting.insert(last.clone(), disk::contents(&self.files, folder)?);
            }
            disk::remove(&self.files, folder)?;
            self.owner = None;
            disk::in_one_go(&self.files, || {
                let mut kept = self.waiting.get(&owner).into_iter().flatten();
                kept.try_for_each(|(path, content)| disk::put(&self.files, path, content.clone()))
            })?;
            self.waiting.remove(&owner);
        }
        self.owner = Some(owner);
        Ok(())
    }
}

impl Machine {
    pub(super) fn mount_volumes(&self, container: &Container) -> io::Result<()> {
        let stores = &mut self.stores.lock().by_folder;
        for (folder, _) in container.fake().files.mounts() {
            if let Some(store) = stores.get_mut(folder) {
                let (owner, spec) = (owner(container, folder), &container.spec);
                if !spec.is_preset && spec.labels.contains_key(PROJECT_LABEL) {
                    store.bequeath_to(&owner);
                }
                store.pass_to(folder, owner)?;
            }
        }
        Ok(())
    }

    pub(super) fn discard_files(&self, owner: &str) -> io::Result<()> {
        for (folder, store) in &mut self.stores.lock().by_folder {
            store.waiting.remove(owner);
            if store.owner.as_deref() == Some(owner) {
                disk::remove(&store.files, folder)?;
                store.owner = None;
            }
        }
        Ok(())
    }

    /// Panels edit the settings in the folder that the compose file binds. That one file of the real
    /// machine is read, and copied in whenever it has changed. Nothing is written there.
    pub(super) fn follow_bound_settings(&self, container: &Container) -> io::Result<()> {
        let spec = &container.spec;
        let bound = spec.variable("SETTINGS_PATH").and_then(|path| {
            let mount = spec.mount_of(path).filter(|mount| mount.name.is_none())?;
            let within = below(path, &mount.destination)?;
            let file = match within {
                "" => mount.source.clone(),
                _ => format!("{}/{within}", mount.source),
            };
            let is_settings =
                Path::new(&file).ends_with(SETTINGS_FILE) && Path::new(&file).is_file();
            (is_settings && !spec.is_preset && container.kind() == Kind::Server)
                .then_some((path, file))
        });
        let Some((path, file)) = bound else { return Ok(()) };
        let content = text_file::read_bytes(file.as_ref(), MAX_SETTINGS_BYTES)
            .map_err(|error| io::Error::other(format!("{file}: {error}")))?;
        let (files, read) = (&container.fake().files, &mut self.stores.lock().settings_read);
        if read.get(&file) != Some(&content) || !files.exists(path) {
            disk::put(files, path, content.clone().into())?;
            read.insert(file, content);
        }
        Ok(())
    }
}
