//! The settings file, as it is recorded: its values, without the operator's comments.

use jsonc_parser::{ParseOptions, parse_to_serde_value};
use serde_json::Value;

use super::Mask;
use super::recording::{Entry, SettingsFile};

/// The mod's own has under 1 KiB.
const MAX_BYTES: usize = 32 << 10;

impl Mask {
    /// `None` for a file that cannot be read, and so could not be masked field by field.
    pub(super) fn settings(&self, text: &str, is_in_use: bool) -> Option<Entry> {
        let text = Some(text.trim_start_matches('\u{feff}')).filter(|it| it.len() <= MAX_BYTES)?;
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let settings: Value = parse_to_serde_value(text, &options).ok()?;
        let has_the_mods_layout =
            serde_json::to_string_pretty(&settings).is_ok_and(|it| it == text);
        let json = self.json(&settings.to_string());
        Some(Entry::Settings(SettingsFile { json, has_the_mods_layout, is_in_use }))
    }
}
