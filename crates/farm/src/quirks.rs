//! The rules in which other builds of the mod differ from the default one.

use std::ops::Not;

use observations::{Cites, cite};
use serde::{Deserialize, Serialize};

/// All are off in the default build. One that is off is not stored, so a new one changes no hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quirks {
    /// Long chat replies have no pages.
    #[serde(skip_serializing_if = "Not::not")]
    pub unpaged_chat: bool,
    /// One unknown choice spoils the settings file.
    #[serde(skip_serializing_if = "Not::not")]
    pub strict_settings: bool,
}

impl Quirks {
    pub(crate) const UNPAGED_CHAT: Cites = cite!("build-127.unpaged-chat");
    pub(crate) const STRICT_SETTINGS: Cites = cite!("build-127.strict-settings");
}
