//! What the mod does with its settings file at boot and reload.

use super::{CITES, Settings, SettingsError};
use crate::{Event, Farm, Level};

impl Farm {
    pub(crate) fn read_settings(&mut self) {
        let path = self.config.settings_path.clone();
        match self.settings_file.as_deref().map(Settings::parse) {
            Some(Ok(loaded)) if self.config.strict_settings && !loaded.rejects.is_empty() => {
                let cites = observations::cite!("build-127.strict-settings");
                let text = format!("Failed to read settings file ({path}): a choice is unknown");
                self.log(Level::Error, cites, text);
                self.log(Level::Warn, cites, "Using default settings.");
            }
            Some(Ok(loaded)) => {
                self.log(Level::Info, CITES, format!("Loaded settings from {path}"));
                let rejects = loaded.rejects.iter().map(|reject| reject.warning(&path));
                for warning in rejects.chain(loaded.settings.server.broadcast_period_warning()) {
                    self.log(Level::Warn, CITES, warning);
                }
                self.settings = loaded.settings;
                return;
            }
            Some(Err(SettingsError::Empty)) => {}
            Some(Err(cause)) => {
                let text = format!("Failed to read settings file ({path}): {cause}");
                self.log(Level::Error, CITES, text);
                self.log(Level::Warn, CITES, "Using default settings.");
            }
            None => {
                let text = format!("Settings file not found at {path}, creating defaults.");
                self.log(Level::Info, CITES, text);
            }
        }
        self.settings = Settings::default();
        self.write_settings();
    }

    pub(crate) fn write_settings(&mut self) {
        let text = self.settings.to_file_text();
        self.settings_file = Some(text.clone());
        self.emit(Event::SettingsFile { text });
    }
}
