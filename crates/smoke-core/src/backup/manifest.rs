//! What a backup holds besides the saves, and what it says of itself.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::reach::BODY_LIMIT;

/// The one folder of a backup that is no save.
pub const SERVER_DATA: &str = "server-data";
pub const MOD_DATA: &str = "server-data/.smapi";
pub const SETTINGS_COPY: &str = "server-data/server-settings.json";
pub const DAMAGED_SAVES: &str = "server-data/damaged";
pub const MANIFEST: &str = "server-data/backup.json";

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The name that it was given. Under any other it is somebody's own copy, and is left alone.
    pub file: String,
    /// Counts up within a folder, so that the order of backups rests on no clock.
    pub number: u64,
    pub made: Timestamp,
    /// The engine's identity. A second host may run a copy of the farm, under the same names.
    pub host: Option<String>,
    pub deployment: String,
    /// The save that the server would have loaded next. Its name holds the game's unique number.
    pub save: Option<String>,
    pub save_file: Option<Stamp>,
}

/// Changes whenever a file is written. The time is the host's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub bytes: i64,
    pub written: Option<Timestamp>,
}

impl Manifest {
    /// `None` for anything but a backup that this version of smoke understands.
    pub fn read(path: &Path) -> Option<Self> {
        let manifest: Self = serde_json::from_str(&text_in_zip(path, MANIFEST)?).ok()?;
        (manifest.format == FORMAT).then_some(manifest)
    }

    pub fn is_of_same_farm(&self, other: &Self) -> bool {
        self.save == other.save && self.deployment == other.deployment && self.host == other.host
    }
}

/// A small file of a zip, without its byte order mark.
pub fn text_in_zip(path: &Path, name: &str) -> Option<String> {
    let mut zip = zip::ZipArchive::new(File::open(path).ok()?).ok()?;
    let text = io::read_to_string(zip.by_name(name).ok()?.take(BODY_LIMIT as u64)).ok()?;
    Some(text.replace('\u{feff}', ""))
}
