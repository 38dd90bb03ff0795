//! Reads the server's files, the pointer to its save among them, and looks at the disk under them.

use std::collections::BTreeMap;

use bollard::query_parameters::ContainerArchiveInfoOptions;
use jiff::Timestamp;

use super::{Container, Deployment, Layout, SaveReader};
use crate::reach::{BODY_LIMIT, Engine, Failure, FailureKind};

pub const SAVE_POINTER: &str =
    "/config/xdg/config/StardewValley/.smapi/mod-data/junimohost.server/junimohost.gameloader.json";
pub const DOWNLOAD_MARKER: &str = "/data/game/.download-manifest-413150";

/// The text of the settings, the pointer and the marker, each by its usual path.
pub type Files = BTreeMap<&'static str, Result<String, Failure>>;
pub type Stat = Result<SaveFile, Failure>;

/// The mod's note of the save that the next start will load.
#[derive(Debug, PartialEq)]
pub enum Pointer {
    To(String),
    /// It names no save.
    Cleared,
    Missing,
    Damaged,
    Unread,
}

impl Pointer {
    pub(super) fn of(file: &Result<String, Failure>) -> Self {
        match file {
            Ok(text) => Self::parse(text),
            Err(failure) if failure.kind == FailureKind::NotFound => Self::Missing,
            Err(_) => Self::Unread,
        }
    }

    /// As leniently as SMAPI reads it, since an operator may have written it by hand.
    fn parse(text: &str) -> Self {
        type Fields = Option<BTreeMap<String, serde_json::Value>>;
        let Ok(fields) = jsonc_parser::parse_to_serde_value::<Fields>(text, &Default::default())
        else {
            return Self::Damaged;
        };
        let mut fields = fields.into_iter().flatten();
        let name = fields.find(|(key, _)| key.eq_ignore_ascii_case("SaveNameToLoad"));
        match name.as_ref().and_then(|(_, name)| name.as_str()) {
            None | Some("") => Self::Cleared,
            Some(name) => Self::To(name.to_owned()),
        }
    }
}

#[derive(Debug, PartialEq)]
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

    pub fn pointer(&self) -> Pointer {
        self.files.get(SAVE_POINTER).map_or(Pointer::Unread, Pointer::of)
    }

    /// The name of the save that the next start will load.
    pub fn active_save(&self) -> Option<String> {
        save_name(self.file(SAVE_POINTER)?)
    }
}

pub(super) async fn read_text(
    reader: SaveReader<'_>,
    server: &Container,
    path: String,
) -> Result<String, Failure> {
    reader.budget.step(reader.engine.read_text(&server.id, &path)).await
}

pub async fn stat(engine: &Engine, server: &Container, path: String) -> Stat {
    let options = Some(ContainerArchiveInfoOptions { path });
    let stat = engine.docker.get_container_archive_info(&server.id, options).await?;
    let written = stat.modification_time.and_then(|time| time.parse().ok());
    Ok(SaveFile { bytes: stat.size, written })
}

pub fn save_name(pointer: &str) -> Option<String> {
    match Pointer::parse(pointer) {
        Pointer::To(name) => Some(name),
        _ => None,
    }
}

pub(super) async fn disk(
    engine: &Engine,
    server: &Container,
    layout: &Layout,
) -> Result<Disk, Failure> {
    let command = ["df", "-Pk", &layout.saves_folder];
    let printed = engine.output_of(&server.id, &command, None, BODY_LIMIT).await?;
    let table = String::from_utf8_lossy(&printed.stdout);
    // A file system's name may hold spaces, so count back from the percentage.
    let mut columns = table.split_whitespace().rev().skip_while(|column| !column.ends_with('%'));
    match columns.nth(1).and_then(|free| free.parse().ok()) {
        Some(free_kib) => Ok(Disk { free_kib }),
        None => Err(Failure::other(engine.wait_for_exit(printed).await?.complaint("df"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_that_was_written_by_hand_is_read() {
        for text in
            ["{\r\n \"SaveNameToLoad\": \"A_1\",\r\n}\r\n", "// mine\n{savenametoload: 'A_1'}"]
        {
            assert_eq!(Pointer::parse(text), Pointer::To("A_1".into()));
        }
        assert_eq!(Pointer::parse(""), Pointer::Cleared);
        assert_eq!(Pointer::parse("\0\0\0"), Pointer::Damaged);
    }
}
