//! The saves, the pointer to the active one, and the settings file.

use crate::{SAVES_DIR, log::ModLog};
use fake_kit::{Cites, Error, Files, Process, cite};
use farm::{Command, Level, World};
use serde::{Deserialize, Serialize};
use std::{io, sync::Arc};

const CITES: Cites = cite!("server.save-files");
const POINTER: &str = ".smapi/mod-data/junimohost.server/junimohost.gameloader.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Pointer {
    save_name_to_load: Option<String>,
}

pub struct Storage {
    files: Files,
    settings_path: String,
    log: ModLog,
    /// It could not be written, and is tried again with each save.
    unwritten_pointer: Option<Pointer>,
}

pub fn save_path(name: &str) -> String {
    format!("{SAVES_DIR}/Saves/{name}/{name}")
}

pub fn pointer_path() -> String {
    format!("{SAVES_DIR}/{POINTER}")
}

pub fn pointer_text(name: Option<String>) -> String {
    serde_json::to_string_pretty(&Pointer { save_name_to_load: name }).expect("a name is a string")
}

impl Storage {
    pub fn new(process: &Process, settings_path: &str) -> Self {
        Self {
            files: process.files().clone(),
            settings_path: settings_path.to_owned(),
            log: ModLog::new(process),
            unwritten_pointer: None,
        }
    }

    /// The command that starts the mod with what is on disk.
    pub fn boot_command(&self) -> Result<Command, Error> {
        // What a foreign volume holds is the real game's, and we cannot read that.
        let foreign = self.files.locate(SAVES_DIR).0.is_foreign();
        let names = self.files.list(&format!("{SAVES_DIR}/Saves"));
        let saves = names.iter().filter_map(|name| self.read_save(name).transpose());
        let saves = saves.filter(|save| save.is_ok() || !foreign).collect::<Result<_, _>>()?;
        let pointer = self.read(&pointer_path(), |text| {
            serde_json::from_str::<Pointer>(text.trim_start_matches('\u{feff}'))
                .map_err(|error| (error.line(), error.to_string()))
        });
        let pointer = if foreign { pointer.unwrap_or_default() } else { pointer? };
        Ok(Command::Boot {
            saves,
            active_save: pointer.and_then(|pointer| pointer.save_name_to_load),
        })
    }

    pub fn read_save(&self, name: &str) -> Result<Option<Arc<World>>, Error> {
        self.read(&save_path(name), |text| {
            let mut world = farm::save::decode(text).map_err(|error| (error.line, error.cause))?;
            // A copied save goes by its folder's name, or it would be written over the original.
            world.save_name = name.to_owned();
            Ok(Arc::new(world))
        })
    }

    fn read<T>(
        &self,
        path: &str,
        decode: impl FnOnce(&str) -> Result<T, (usize, String)>,
    ) -> Result<Option<T>, Error> {
        let problem = match self.files.read(path) {
            Ok(bytes) => match decode(&String::from_utf8_lossy(&bytes)) {
                Ok(decoded) => return Ok(Some(decoded)),
                Err((line, cause)) => format!(":{line}: {cause}"),
            },
            Err(error) => match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => return Ok(None),
                _ => format!(": {error}"),
            },
        };
        let (volume, within) = self.files.locate(path);
        let file = volume.folder().map_or(path.into(), |folder| folder.join(within));
        Err(Error::Refused(format!("{}{problem}. The file was left as it is.", file.display())))
    }

    pub fn write_save(&mut self, name: &str, world: &World) -> io::Result<()> {
        self.files.write(&save_path(name), farm::save::encode(world))?;
        if let Some(pointer) = self.unwritten_pointer.take() {
            self.point_to(pointer.save_name_to_load);
        }
        Ok(())
    }

    pub fn point_to(&mut self, name: Option<String>) {
        // A pointer to a save that is not there yet would make a restart forget the farm that is.
        let is_saved = name.as_ref().is_none_or(|name| self.files.exists(&save_path(name)));
        let written = is_saved && self.write(&pointer_path(), pointer_text(name.clone()));
        self.unwritten_pointer = (!written).then_some(Pointer { save_name_to_load: name });
    }

    pub fn read_settings(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.files.read(&self.settings_path).ok()?).into_owned())
    }

    pub fn write_settings(&self, text: String) {
        self.write(&self.settings_path, text);
    }

    fn write(&self, path: &str, text: String) -> bool {
        let report = |error: &_| {
            self.log.line(Level::Error, CITES, format!("Failed to write {path}: {error}"));
        };
        self.files.write(path, text).inspect_err(report).is_ok()
    }
}
