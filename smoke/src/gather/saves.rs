//! Reads the server's files, and looks at its saves and the disk under them.

use std::collections::BTreeMap;

use bollard::query_parameters::ContainerArchiveInfoOptions;
use futures_util::future::{OptionFuture, join, join_all};
use jiff::Timestamp;

use super::{Container, Deployment, Layout, SETTINGS};
use crate::budget::Budget;
use crate::reach::{BODY_LIMIT, Engine, Failure};

pub const SAVE_POINTER: &str =
    "/config/xdg/config/StardewValley/.smapi/mod-data/junimohost.server/junimohost.gameloader.json";
pub const DOWNLOAD_MARKER: &str = "/data/game/.download-manifest-413150";

/// The text of the settings, the pointer and the marker, each by its usual path.
pub type Files = BTreeMap<&'static str, Result<String, Failure>>;
type Stat = Result<SaveFile, Failure>;

#[derive(Debug, Default)]
pub struct Saves {
    /// The save that the pointer names, if it names one.
    pub active: Option<Stat>,
    /// Whether the game has kept the save before that one.
    pub has_previous: bool,
}

#[derive(Debug)]
pub struct SaveFile {
    pub bytes: i64,
    pub written: Option<Timestamp>,
}

#[derive(Debug)]
pub struct Disk {
    pub free_kib: u64,
}

impl Deployment {
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path)?.as_deref().ok()
    }

    /// The name of the save that the next start will load.
    pub fn active_save(&self) -> Option<String> {
        save_name(self.file(SAVE_POINTER)?)
    }
}

pub(super) async fn read(
    engine: &Engine,
    server: &Container,
    layout: &Layout,
    budget: &Budget,
) -> (Files, Saves) {
    let read = async |usual: &'static str| {
        let path = layout.path(usual);
        let bytes = budget.step(engine.read_file(&server.id, &path, BODY_LIMIT)).await;
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
        (usual, bytes.map(text))
    };
    let files: Files =
        join_all([DOWNLOAD_MARKER, SETTINGS, SAVE_POINTER].map(read)).await.into_iter().collect();
    let both = files[SAVE_POINTER].as_deref().ok().and_then(save_name).map(|name| {
        let path = format!("{}/Saves/{name}/{name}", layout.saves_folder);
        let look_at = |path| budget.step(stat(engine, server, path));
        join(look_at(path.clone()), look_at(path + "_old"))
    });
    let (active, previous) = OptionFuture::from(both).await.unzip();
    let has_previous = previous.is_some_and(|it| it.is_ok_and(|file| file.bytes > 0));
    (files, Saves { active, has_previous })
}

pub async fn stat(engine: &Engine, server: &Container, path: String) -> Stat {
    let options = Some(ContainerArchiveInfoOptions { path });
    let stat = engine.docker.get_container_archive_info(&server.id, options).await?;
    let written = stat.modification_time.and_then(|time| time.parse().ok());
    Ok(SaveFile { bytes: stat.size, written })
}

pub fn save_name(pointer: &str) -> Option<String> {
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Pointer {
        save_name_to_load: Option<String>,
    }
    serde_json::from_str::<Pointer>(pointer).ok()?.save_name_to_load.filter(|name| !name.is_empty())
}

pub(super) async fn disk(
    engine: &Engine,
    server: &Container,
    layout: &Layout,
) -> Result<Disk, Failure> {
    let output =
        engine.exec(&server.id, &["df", "-Pk", &layout.saves_folder], None, BODY_LIMIT).await?;
    let table = String::from_utf8_lossy(&output.stdout);
    // A file system's name may hold spaces, so count back from the percentage.
    let mut columns = table.split_whitespace().rev().skip_while(|column| !column.ends_with('%'));
    let free_kib = columns.nth(1).and_then(|free| free.parse().ok());
    free_kib.map(|free_kib| Disk { free_kib }).ok_or_else(|| Failure::other(output.complaint("df")))
}
