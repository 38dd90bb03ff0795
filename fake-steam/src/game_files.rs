//! A depot's place in the game volume.

use crate::steam::depot::{
    CONTENT_HASHES, Depot, DepotFile, GAME, MANIFEST_ID, Need, STEAMWORKS_SDK,
};
use dotnet::{
    Exception, date_time_offset,
    system_text_json::{Escaping, compact, indented},
};
use jiff::Timestamp;
use runtime::Files;
use serde::Serialize;
use serde_json::{Map, Value};
use std::io;

pub struct Installation<'a> {
    files: &'a Files,
    pub depot: &'static Depot,
    pub folder: String,
    pub wanted: Vec<&'static DepotFile>,
    pub unwanted: Vec<&'static DepotFile>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Marker {
    app_id: u32,
    depot_id: u32,
    manifest_id: u64,
    target_os: &'static str,
    total_bytes: usize,
    total_files: usize,
    downloaded_at: String,
}

pub fn total_bytes(files: &[&DepotFile]) -> usize {
    files.iter().map(|file| file.content.len()).sum()
}

/// Installs the game and the SDK without a word, unless the game is there or the volume is not ours.
pub fn install(files: &Files, game_dir: &str, now: Timestamp) -> io::Result<()> {
    let [sdk, game] =
        [&STEAMWORKS_SDK, &GAME].map(|depot| Installation::new(files, game_dir, depot, &[]));
    if game.is_foreign() || game.is_complete() {
        return Ok(());
    }
    let install = |installation: Installation| {
        installation
            .wanted
            .iter()
            .try_for_each(|file| installation.write(file.path, file.content))?;
        installation.prune_content_hashes()?;
        installation.mark_complete(now)
    };
    [sdk, game].into_iter().try_for_each(install).map_err(|error| io::Error::other(error.message))
}

impl<'a> Installation<'a> {
    pub fn new(
        files: &'a Files,
        game_dir: &str,
        depot: &'static Depot,
        languages: &[&str],
    ) -> Self {
        let (wanted, unwanted) = depot.files.iter().partition(|file| match file.need {
            Need::Always => true,
            Need::Never => false,
            Need::ForLanguage(code) => languages.contains(&code),
        });
        Self { files, depot, folder: format!("{game_dir}{}", depot.folder), wanted, unwanted }
    }

    pub fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    fn marker_name(&self) -> String {
        format!(".download-manifest-{}", self.depot.app_id)
    }

    pub fn is_foreign(&self) -> bool {
        self.files.locate(&self.folder).0.is_foreign()
    }

    /// The marker alone decides, whatever it holds.
    pub fn is_complete(&self) -> bool {
        self.files.exists(&self.path(&self.marker_name()))
    }

    pub fn remove_marker(&self) -> io::Result<()> {
        self.files.remove(&self.path(&self.marker_name()))
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        self.files.read(&self.path(name)).ok().map(Vec::from)
    }

    pub fn write(&self, name: &str, content: impl Into<Vec<u8>>) -> Result<(), Exception> {
        let path = self.path(name);
        self.files.write(&path, content.into()).map_err(|error| Exception::io(&error, &path))
    }

    /// Drops the hashes of absent files. Gives how many went and how many stay, if there is such a list.
    pub fn prune_content_hashes(&self) -> Result<Option<(usize, usize)>, Exception> {
        let hashes = self.read(CONTENT_HASHES).and_then(|json| serde_json::from_slice(&json).ok());
        let Some(mut hashes): Option<Map<String, Value>> = hashes else { return Ok(None) };
        let listed = hashes.len();
        hashes.retain(|name, _| self.files.exists(&self.path(&format!("Content/{name}"))));
        if hashes.len() < listed {
            self.write(CONTENT_HASHES, compact(&hashes, Escaping::Default))?;
        }
        Ok(Some((listed - hashes.len(), hashes.len())))
    }

    pub fn mark_complete(&self, now: Timestamp) -> Result<(), Exception> {
        let marker = Marker {
            app_id: self.depot.app_id,
            depot_id: self.depot.id,
            manifest_id: MANIFEST_ID,
            target_os: "linux",
            total_bytes: total_bytes(&self.wanted),
            total_files: self.wanted.len(),
            downloaded_at: date_time_offset(now),
        };
        self.write(&self.marker_name(), indented(&marker, Escaping::Default))
    }
}
