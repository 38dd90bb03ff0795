//! 1.5.0-preview.127, from before the command catalogue, paged chat and lenient settings.

use super::hooks::{Build, Hooks};
use crate::COMMANDS_FILE;
use farm::Config;
use observations::Feature;

pub const BUILD: Build = Build {
    features: &[
        (Feature::NoCommandCatalogue, &NoCommandCatalogue),
        (Feature::UnpagedChat, &UnpagedChat),
        (Feature::StrictSettings, &StrictSettings),
    ],
    field: |_, _| None,
};

struct NoCommandCatalogue;

impl Hooks for NoCommandCatalogue {
    fn writes(&self, path: &str) -> bool {
        path != COMMANDS_FILE
    }
}

struct UnpagedChat;

impl Hooks for UnpagedChat {
    fn configure(&self, config: &mut Config) {
        config.quirks.unpaged_chat = true;
    }
}

struct StrictSettings;

impl Hooks for StrictSettings {
    fn configure(&self, config: &mut Config) {
        config.quirks.strict_settings = true;
    }
}
