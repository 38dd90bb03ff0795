//! The `FarmType` setting, and the map that it selects.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The id under which the game ships its eighth map.
pub const MEADOWLANDS_ID: &str = "MeadowlandsFarm";

const VANILLA_NAMES: [&str; 7] =
    ["Standard", "Riverland", "Forest", "Hilltop", "Wilderness", "Four Corners", "Beach"];
const MEADOWLANDS_INDEX: i32 = 7;

/// A farm type as the operator typed it. It is written back in the same form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum FarmType {
    Index(i32),
    /// A vanilla farm's name, a mod farm's id, or `modded` for the first mod farm.
    Id(String),
}

/// The map that a farm is played on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum FarmMap {
    /// From 0 to 6.
    Vanilla(u8),
    /// Meadowlands or a mod's farm, by id.
    Additional(String),
}

impl Default for FarmType {
    fn default() -> Self {
        Self::Index(0)
    }
}

impl Default for FarmMap {
    fn default() -> Self {
        Self::Vanilla(0)
    }
}

impl FarmType {
    /// Reads an integer or a string. For any other value the mod takes the default.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(Self::from_text(text)),
            Value::Number(number) if !number.is_f64() => {
                let index = number.as_i64().and_then(|index| i32::try_from(index).ok());
                Some(Self::Index(index.unwrap_or(i32::MAX)))
            }
            _ => None,
        }
    }

    /// A number in a string is an index, not an id.
    pub fn from_text(text: &str) -> Self {
        text.trim().parse().map_or_else(|_| Self::Id(text.to_owned()), Self::Index)
    }

    /// The label that the console shows.
    pub fn display_name(&self) -> String {
        match self {
            Self::Id(id) if same_name(id, MEADOWLANDS_ID) => "Meadowlands".into(),
            Self::Index(MEADOWLANDS_INDEX) => "Meadowlands".into(),
            Self::Index(index @ 0..MEADOWLANDS_INDEX) => VANILLA_NAMES[*index as usize].into(),
            other => other.to_string(),
        }
    }

    /// Finds the map, given the ids of the installed mods' farms.
    ///
    /// # Errors
    /// The warning that the mod logs before it falls back to [`FarmMap::default`].
    pub fn resolve(&self, mod_farms: &[impl AsRef<str>]) -> Result<FarmMap, String> {
        let mut mod_farms = mod_farms.iter().map(AsRef::as_ref);
        let id = match self {
            Self::Index(index @ 0..MEADOWLANDS_INDEX) => return Ok(FarmMap::Vanilla(*index as u8)),
            Self::Index(MEADOWLANDS_INDEX) => MEADOWLANDS_ID,
            Self::Index(index) => {
                return Err(format!(
                    "Farm type index {index} is not a vanilla farm (0-7); falling back to \
                     Standard. Use a Data/AdditionalFarms Id string to select a mod farm."
                ));
            }
            Self::Id(id) => id,
        };
        if id.eq_ignore_ascii_case("modded") {
            return mod_farms.next().map(|id| FarmMap::Additional(id.into())).ok_or_else(|| {
                "Farm type 'modded' was requested but no mod farm is installed \
                 (Data/AdditionalFarms has only the base-game Meadowlands); falling back to \
                 Standard farm."
                    .into()
            });
        }
        if let Some(index) = VANILLA_NAMES.iter().position(|name| same_name(name, id)) {
            return Ok(FarmMap::Vanilla(index as u8));
        }
        if id == MEADOWLANDS_ID || mod_farms.any(|installed| installed == id) {
            return Ok(FarmMap::Additional(id.into()));
        }
        Err(format!(
            "Farm type '{id}' not found in Data/AdditionalFarms; falling back to Standard farm. \
             Check the Id matches the mod's AdditionalFarms entry."
        ))
    }
}

impl FarmMap {
    /// The game's `whichFarm`, in which every additional farm is 7.
    pub fn index(&self) -> i32 {
        match self {
            Self::Vanilla(index) => i32::from(*index),
            Self::Additional(_) => MEADOWLANDS_INDEX,
        }
    }

    /// The text of a save's `whichFarm`.
    pub fn as_saved(&self) -> String {
        match self {
            Self::Vanilla(index) => index.to_string(),
            Self::Additional(id) => id.clone(),
        }
    }

    pub fn from_saved(text: &str) -> Self {
        match FarmType::from_text(text) {
            FarmType::Id(id) if !id.is_empty() => Self::Additional(id),
            index => index.resolve(&[""; 0]).unwrap_or_default(),
        }
    }

    /// The game's key for the map, which `/status` gives as `farmTypeKey`.
    pub fn key(&self) -> String {
        match self {
            Self::Vanilla(_) => FarmType::Index(self.index()).display_name().replace(' ', ""),
            Self::Additional(id) => id.clone(),
        }
    }
}

impl fmt::Display for FarmType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => index.fmt(f),
            Self::Id(id) => id.fmt(f),
        }
    }
}

fn same_name(a: &str, b: &str) -> bool {
    a.replace(' ', "").eq_ignore_ascii_case(&b.replace(' ', ""))
}
