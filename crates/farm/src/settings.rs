//! `server-settings.json`: what it holds, how it is read and how it is written.

mod farm_type;
mod parse;
mod values;

use observations::{Cites, cite};

pub use farm_type::{FarmMap, FarmType, MEADOWLANDS_ID};
pub use parse::{Loaded, Reject, SettingsError};
pub(crate) use values::dotnet_bool;
pub use values::{
    CabinStrategy, ExistingCabinBehavior, GameSettings, LobbyMode, ServerSettings, Settings,
};

/// The behaviours behind reading and writing the settings file.
pub const CITES: Cites = cite!(
    "settings.defaults",
    "settings.lenient-json",
    "settings.unknown-choice",
    "settings.unparsable",
    "settings.broadcast-period",
    "settings.farm-type"
);
