//! What the server stores: the saves, the pointer to the active one, and the settings file.

use crate::{
    SAVES_DIR,
    log::ModLog,
    saves::{
        Listing, Saves,
        damage::Damage,
        pointer::{Pointer, pointed_at, pointer_path, pointer_text},
        refusal,
    },
};
use farm::{Command, Config, Level, World, settings::Settings};
use runtime::{Cites, Error, Files, OWNERSHIP_MARKER, Process, cite};
use std::io;

const CITES: Cites =
    cite!("server.save-files", "server.save-folders", "saves.game-files", "saves.game-file-layout");

/// What is wrong with the saves now.
pub struct SaveFault {
    pub damage: Option<Damage>,
    pub is_unwritable: bool,
}

pub struct Storage {
    pub saves: Saves,
    process: Process,
    fault: fn(&Process) -> SaveFault,
    settings_path: String,
    log: ModLog,
    /// What the pointer on disk names.
    active_save: Option<String>,
    /// It could not be written, and is tried again with each save.
    unwritten_pointer: Option<Pointer>,
}

impl Storage {
    pub fn new(process: &Process, config: &Config, fault: fn(&Process) -> SaveFault) -> Self {
        for path in [SAVES_DIR, &config.settings_path] {
            process.files().locate(path).0.treasure();
        }
        Self {
            saves: Saves::new(process.files(), &config.game_version),
            process: process.clone(),
            fault,
            settings_path: config.settings_path.clone(),
            log: ModLog::new(process),
            active_save: None,
            unwritten_pointer: None,
        }
    }

    fn files(&self) -> &Files {
        self.process.files()
    }

    /// The command that starts the mod with what is on disk.
    pub fn boot_command(&mut self) -> Result<Command, Error> {
        let is_foreign = self.files().locate(SAVES_DIR).0.is_foreign();
        self.active_save =
            if is_foreign { self.pointer().unwrap_or(None) } else { self.pointer()? };
        self.lift_fault();
        let Listing { saves, damage, refusal } = self.saves.list();
        refusal.map_or(Ok(()), Err)?;
        for (name, cause) in damage {
            tracing::warn!("the save {name:?} is damaged: {cause}");
        }
        self.apply_fault();
        Ok(Command::Boot { saves, active_save: self.active_save.clone() })
    }

    /// The stored saves stay in their folders.
    pub fn forget_active_save(&self) -> Result<(), Error> {
        let (files, path) = (self.files(), pointer_path());
        self.lift_fault();
        files.spare(&path);
        files.remove(&path).map_err(|error| refusal(files, &path, &format!(": {error}")))
    }

    fn pointer(&self) -> Result<Option<String>, Error> {
        let refuse = |problem: String| refusal(self.files(), &pointer_path(), &problem);
        match self.files().read(&pointer_path()) {
            Ok(text) => pointed_at(&text).map_err(|it| refuse(format!(":{}: {it}", it.line()))),
            Err(error) => match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(None),
                _ => Err(refuse(format!(": {error}"))),
            },
        }
    }

    /// Gives the number of boots before this one. It is kept outside the volumes, which a boot need not change.
    pub fn count_boot(&self) -> u64 {
        let path = format!("/{OWNERSHIP_MARKER}.boots");
        let text = self.files().read(&path).unwrap_or_default();
        let earlier: u64 = String::from_utf8_lossy(&text).trim().parse().unwrap_or(0);
        self.files().write(&path, format!("{}\n", earlier.wrapping_add(1))).ok();
        earlier
    }

    pub fn back_up(&self) {
        let say = |level, text| {
            self.log.line_from("Save Backup", level, cite!("saves.smapi-backup"), text);
        };
        match self.saves.back_up(self.process.clock().wall()) {
            Ok(None) => {}
            Ok(Some(path)) => say(Level::Trace, format!("Backed up to {path}.")),
            Err(error) => {
                say(Level::Warn, "Couldn't back up saves (see log file for details).".into());
                say(Level::Trace, error.to_string());
            }
        }
    }

    pub fn write_save(&mut self, world: &World, by_game: bool) -> io::Result<()> {
        let written = self.saves.mend().and_then(|()| self.saves.write(world, by_game));
        match self.unwritten_pointer.take_if(|_| written.is_ok()) {
            Some(pointer) => self.point_to(pointer.save_name_to_load),
            None => self.apply_fault(),
        }
        written
    }

    pub fn point_to(&mut self, name: Option<String>) {
        if self.active_save.as_ref().is_some_and(|last| self.saves.is_real(last)) {
            self.files().spare(&pointer_path());
        }
        // A pointer to a save that is not there yet would make a restart forget the farm that is.
        let is_saved = name.as_ref().is_none_or(|name| self.saves.exists(name));
        if is_saved && self.write(&pointer_path(), pointer_text(name.clone())) {
            (self.active_save, self.unwritten_pointer) = (name, None);
        } else {
            self.unwritten_pointer = Some(Pointer { save_name_to_load: name });
        }
        self.apply_fault();
    }

    /// Makes the files what the switch `save-file` says.
    pub fn follow_switch(&self) {
        self.lift_fault();
        self.apply_fault();
    }

    fn lift_fault(&self) {
        self.files().locate(SAVES_DIR).0.set_read_only(false);
        if let Err(error) = self.saves.mend() {
            tracing::warn!("save-file cannot mend the save yet: {error}");
        }
    }

    fn apply_fault(&self) {
        let SaveFault { damage, is_unwritable } = (self.fault)(&self.process);
        self.files().locate(SAVES_DIR).0.set_read_only(is_unwritable);
        if let (Some(damage), Some(name)) = (damage, &self.active_save)
            && let Err(error) = self.saves.mend().and_then(|()| self.saves.damage(name, damage))
        {
            tracing::warn!("save-file cannot damage the save: {error}");
        }
    }

    pub fn read_settings(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.files().read(&self.settings_path).ok()?).into_owned())
    }

    /// The mod writes over a file that it cannot read, and drops comments and unknown keys.
    pub fn write_settings(&self, text: String) {
        let is_plain = |last: String| {
            Settings::parse(&last).is_ok_and(|read| read.settings.to_file_text() == last)
        };
        if self.files().exists(&self.settings_path) && !self.read_settings().is_some_and(is_plain) {
            self.files().spare(&self.settings_path);
        }
        self.write(&self.settings_path, text);
    }

    fn write(&self, path: &str, text: String) -> bool {
        let report = |error: &_| {
            self.log.line(Level::Error, CITES, format!("Failed to write {path}: {error}"));
        };
        self.files().write(path, text).inspect_err(report).is_ok()
    }
}
