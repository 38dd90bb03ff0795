//! The file that names the active save.

use crate::SAVES_DIR;
use serde::{Deserialize, Serialize};

pub const POINTER: &str = ".smapi/mod-data/junimohost.server/junimohost.gameloader.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Pointer {
    pub save_name_to_load: Option<String>,
}

pub fn pointer_path() -> String {
    format!("{SAVES_DIR}/{POINTER}")
}

pub fn pointer_text(name: Option<String>) -> String {
    serde_json::to_string_pretty(&Pointer { save_name_to_load: name }).expect("a name is a string")
}

pub fn pointed_at(pointer: &[u8]) -> serde_json::Result<Option<String>> {
    let text = String::from_utf8_lossy(pointer);
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map(|it: Pointer| it.save_name_to_load)
}
