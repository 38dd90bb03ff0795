//! The settings in force, and what the mod does with their file at boot and reload.

use super::outbox::Outbox;
use crate::config::Config;
use crate::outcome::{Event, Level};
use crate::quirks::Quirks;
use crate::settings::CITES;
use crate::settings::{Settings, SettingsError};

#[derive(Clone, Debug, Default)]
pub(crate) struct SettingsStore {
    current: Settings,
    file: Option<String>,
}

impl SettingsStore {
    /// As last read.
    pub fn current(&self) -> &Settings {
        &self.current
    }

    /// The file's text, as last seen or written.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    pub fn set_file(&mut self, text: Option<String>) {
        self.file = text;
    }

    pub fn set_verbose_logging(&mut self, is_on: bool, outbox: &mut Outbox) {
        self.current.server.verbose_logging = is_on;
        self.write(outbox);
    }

    pub fn read(&mut self, config: &Config, outbox: &mut Outbox) {
        let path = &config.settings_path;
        match self.file.as_deref().map(Settings::parse) {
            Some(Ok(loaded)) if config.quirks.strict_settings && !loaded.rejects.is_empty() => {
                let cites = Quirks::STRICT_SETTINGS;
                let text = format!("Failed to read settings file ({path}): a choice is unknown");
                outbox.log(Level::Error, cites, text);
                outbox.log(Level::Warn, cites, "Using default settings.");
            }
            Some(Ok(loaded)) => {
                outbox.log(Level::Info, CITES, format!("Loaded settings from {path}"));
                let rejects = loaded.rejects.iter().map(|reject| reject.warning(path));
                for warning in rejects.chain(loaded.settings.server.broadcast_period_warning()) {
                    outbox.log(Level::Warn, CITES, warning);
                }
                self.current = loaded.settings;
                return;
            }
            Some(Err(SettingsError::Empty)) => {}
            Some(Err(cause)) => {
                let text = format!("Failed to read settings file ({path}): {cause}");
                outbox.log(Level::Error, CITES, text);
                outbox.log(Level::Warn, CITES, "Using default settings.");
            }
            None => {
                let text = format!("Settings file not found at {path}, creating defaults.");
                outbox.log(Level::Info, CITES, text);
            }
        }
        self.current = Settings::default();
        self.write(outbox);
    }

    fn write(&mut self, outbox: &mut Outbox) {
        let text = self.current.to_file_text();
        self.file = Some(text.clone());
        outbox.emit(Event::SettingsFile { text });
    }
}
