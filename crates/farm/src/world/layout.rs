//! A lobby's furnishing, and the string in which admins pass one around.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::place::Tile;

/// The layout that a protected farm always has.
pub(crate) const DEFAULT_LAYOUT: &str = "default";
const EXPORT_PREFIX: &str = "SDVL";
const EXPORT_VERSION: char = '0';
const MAX_JSON_BYTES: usize = 512 * 1024;
const MAX_NAME_LENGTH: usize = 32;

/// Its JSON is that of the real export strings, so that they can be imported here and back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct Layout {
    pub name: String,
    pub cabin_skin: String,
    pub upgrade_level: i32,
    pub furniture: Vec<Furniture>,
    pub objects: Vec<Object>,
    pub wallpapers: BTreeMap<String, String>,
    pub floors: BTreeMap<String, String>,
    pub spawn_x: Option<i32>,
    pub spawn_y: Option<i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct Furniture {
    item_id: String,
    tile_x: i32,
    tile_y: i32,
    rotation: i32,
    held_object_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct Object {
    item_id: String,
    tile_x: i32,
    tile_y: i32,
}

/// Each message is the real reply.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ImportError {
    #[error("Invalid format - not a lobby layout string")]
    Prefix,
    #[error("Unsupported layout version: {0}")]
    Version(char),
    #[error("Invalid base64 encoding")]
    Base64,
    #[error("Invalid compressed data")]
    Compression,
    #[error("Layout data too large (max 512KB decompressed)")]
    TooLarge,
    #[error("Failed to parse layout data")]
    Null,
    #[error("Invalid JSON: {0}")]
    Json(#[from] serde_json::Error),
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            name: String::new(),
            cabin_skin: "Log Cabin".into(),
            upgrade_level: 0,
            furniture: Vec::new(),
            objects: Vec::new(),
            wallpapers: BTreeMap::new(),
            floors: BTreeMap::new(),
            spawn_x: None,
            spawn_y: None,
        }
    }
}

impl Layout {
    pub fn empty(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Has the counts and the spawn point of the mod's built-in layout, but not its furniture.
    pub fn built_in() -> Self {
        let plant = |index| Furniture {
            item_id: "(F)JunimoPlant".into(),
            tile_x: 2 + index % 8,
            tile_y: 4 + index / 8 * 2,
            ..Furniture::default()
        };
        Self {
            furniture: (0..24).map(plant).collect(),
            wallpapers: [("Bedroom".into(), "4".into())].into(),
            floors: [("Bedroom".into(), "39".into())].into(),
            spawn_x: Some(5),
            spawn_y: Some(7),
            ..Self::empty(DEFAULT_LAYOUT)
        }
    }

    pub fn spawn(&self) -> Option<(i32, i32)> {
        self.spawn_x.zip(self.spawn_y)
    }

    /// A copy with an object that keeps players from walking out.
    pub fn with_door_blocker(&self, Tile { x, y }: Tile) -> Self {
        let mut blocked = self.clone();
        if !self.objects.iter().any(|object| (object.tile_x, object.tile_y) == (x, y)) {
            let item_id = "(O)JunimoServer.NoEntry".into();
            blocked.objects.push(Object { item_id, tile_x: x, tile_y: y });
        }
        blocked
    }

    /// As log lines put it.
    pub fn counts(&self) -> String {
        format!("furniture={}, objects={}", self.furniture.len(), self.objects.len())
    }

    pub fn item_count(&self) -> usize {
        self.furniture.len() + self.objects.len()
    }

    /// Takes out every item, and puts the first pattern on the walls and floors.
    pub fn strip(&mut self) {
        self.furniture.clear();
        self.objects.clear();
        for pattern in self.wallpapers.values_mut().chain(self.floors.values_mut()) {
            *pattern = "0".into();
        }
    }

    pub fn export(&self) -> String {
        let json = serde_json::to_vec(self).expect("a layout's maps have string keys");
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        let packed = gzip.write_all(&json).and_then(|()| gzip.finish());
        let base64 = STANDARD.encode(packed.expect("writing to memory cannot fail"));
        format!("{EXPORT_PREFIX}{EXPORT_VERSION}{base64}")
    }

    pub fn import(name: &str, exported: &str) -> Result<Self, ImportError> {
        let versioned = exported.strip_prefix(EXPORT_PREFIX).ok_or(ImportError::Prefix)?;
        let base64 = versioned
            .strip_prefix(EXPORT_VERSION)
            .ok_or_else(|| ImportError::Version(versioned.chars().next().unwrap_or('?')))?;
        let packed = STANDARD.decode(base64).map_err(|_| ImportError::Base64)?;
        let mut json = Vec::new();
        GzDecoder::new(packed.as_slice())
            .take(MAX_JSON_BYTES as u64 + 1)
            .read_to_end(&mut json)
            .map_err(|_| ImportError::Compression)?;
        if json.len() > MAX_JSON_BYTES {
            return Err(ImportError::TooLarge);
        }
        let layout = serde_json::from_slice::<Option<Self>>(&json)?.ok_or(ImportError::Null)?;
        Ok(Self { name: name.into(), ..layout })
    }
}

/// The reply to a name that a layout may not have.
pub(crate) fn name_error(name: &str) -> Option<&'static str> {
    if name.trim().is_empty() {
        Some("Layout name cannot be empty")
    } else if name.encode_utf16().count() > MAX_NAME_LENGTH {
        Some("Layout name too long (max 32 characters)")
    } else if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_') {
        Some("Layout name can only contain letters, numbers, dash (-), and underscore (_)")
    } else {
        None
    }
}
