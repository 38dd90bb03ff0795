//! The files that a container sees: volumes mounted at paths.

mod keeping;
mod volume;

pub use keeping::SET_ASIDE;
pub use volume::{MAX_FILE_BYTES, OWNERSHIP_MARKER, Volume};

use crate::Clock;
use bytes::Bytes;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    sync::Arc,
};

/// Paths are the container's own, such as `/data/game/steam_appid.txt`. What lies outside every mount is
/// kept in memory and is not touched by `disk-full`.
#[derive(Clone)]
pub struct Files {
    scratch: Arc<Volume>,
    mounts: Vec<(String, Arc<Volume>)>,
    /// Dates the writes.
    clock: Option<Clock>,
    disguises: Arc<Mutex<BTreeMap<String, (Bytes, Timestamp)>>>,
    /// Paths that also get a copy in the real file system.
    copied_out: &'static [&'static str],
}

impl Default for Files {
    fn default() -> Self {
        Self {
            scratch: Volume::in_memory(),
            mounts: Vec::new(),
            clock: None,
            disguises: Arc::default(),
            copied_out: &[],
        }
    }
}

fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    (rest.is_empty() || rest.starts_with('/')).then(|| rest.trim_matches('/'))
}

impl Files {
    #[must_use]
    pub fn mount(mut self, path: &str, volume: Arc<Volume>) -> Self {
        self.mounts.push((path.trim_end_matches('/').to_owned(), volume));
        self
    }

    /// For the files that a fake keeps in the `/tmp` of its own container, where users read them.
    #[must_use]
    pub fn copied_out(self, paths: &'static [&'static str]) -> Self {
        Self { copied_out: paths, ..self }
    }

    pub(crate) fn dated_by(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    pub fn mounts(&self) -> impl Iterator<Item = (&str, &Arc<Volume>)> {
        self.mounts.iter().map(|(path, volume)| (path.as_str(), volume))
    }

    /// The volume that holds `path`, and the path within it.
    pub fn locate<'a>(&self, path: &'a str) -> (&Volume, &'a str) {
        let mounted =
            self.mounts().filter_map(|(mount, volume)| Some((&**volume, inside(path, mount)?)));
        mounted
            .min_by_key(|(_, within)| within.len())
            .unwrap_or((&self.scratch, path.trim_matches('/')))
    }

    /// For a fault: readers get this content and date, while the file itself stays as it is.
    pub fn disguise(&self, path: &str, as_this: Option<(Bytes, Timestamp)>) {
        let mut disguises = self.disguises.lock();
        match as_this {
            Some(file) => disguises.insert(path.to_owned(), file),
            None => disguises.remove(path),
        };
    }

    pub fn drop_disguises(&self) {
        self.disguises.lock().clear();
    }

    pub fn read(&self, path: &str) -> io::Result<Bytes> {
        if let Some((content, _)) = self.disguises.lock().get(path) {
            return Ok(content.clone());
        }
        let (volume, within) = self.locate(path);
        volume.read(within)
    }

    pub fn exists(&self, path: &str) -> bool {
        let (volume, within) = self.locate(path);
        volume.exists(within)
    }

    /// Atomic: after a failure or a crash the old content is whole. Makes the folders above the file.
    pub fn write(&self, path: &str, content: impl Into<Bytes>) -> io::Result<()> {
        let (volume, within) = self.locate(path);
        let content = content.into();
        volume.change(within, Some(content.clone()))?;
        if self.copied_out.contains(&path) {
            volume::replace(path.as_ref(), &content)?;
        }
        volume.touch(within, self.clock.as_ref().map_or_else(Timestamp::now, Clock::wall));
        Ok(())
    }

    /// If the file is on disk, the next write or removal first copies it to [`SET_ASIDE`].
    pub fn spare(&self, path: &str) {
        let (volume, within) = self.locate(path);
        volume.spare(within);
    }

    /// When a file was last written, on the fake's clock.
    pub fn modified(&self, path: &str) -> Option<Timestamp> {
        let (volume, within) = self.locate(path);
        self.disguises.lock().get(path).map(|(_, at)| *at).or_else(|| volume.modified(within))
    }

    /// Removing a missing file succeeds.
    pub fn remove(&self, path: &str) -> io::Result<()> {
        let (volume, within) = self.locate(path);
        if self.copied_out.contains(&path) && std::fs::exists(path)? {
            std::fs::remove_file(path)?;
        }
        volume.change(within, None)
    }

    /// Makes a folder in an owned volume on disk. In memory, a folder exists only through its files.
    pub fn make_folder(&self, path: &str) -> io::Result<()> {
        let (volume, within) = self.locate(path);
        volume.make_folder(within)
    }

    /// The names directly inside a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let (volume, within) = self.locate(folder);
        let mut names: BTreeSet<_> = volume.list(within);
        let below = self.mounts().filter_map(|(mount, _)| inside(mount, folder)?.split('/').next());
        names.extend(below.filter(|name| !name.is_empty()).map(str::to_owned));
        names.into_iter().collect()
    }

    pub(crate) fn volumes(&self) -> impl Iterator<Item = &Arc<Volume>> {
        self.mounts.iter().map(|(_, volume)| volume).chain([&self.scratch])
    }
}
