//! One save's folder: the save, `SaveGameInfo`, and the `_old` copy of each.

use super::{
    decode::{self, Decoded, Flaw},
    xml,
};
use bytes::Bytes;
use farm::{World, save::MISSING_SAVE_CAUSE};
use junimo_save_file::{INFO_FILE, Slot};
use runtime::{Error, Files};
use std::io::{self, ErrorKind};

/// What a migrated save's JSON is kept as.
const FORMAT_1_SUFFIX: &str = ".format1.json";

#[derive(Clone)]
pub struct Folder {
    files: Files,
    path: String,
    name: String,
}

pub struct Content {
    pub loaded: Option<Decoded>,
    /// Why the main file cannot be read.
    pub damage: Option<String>,
}

/// Names the file as the user sees it. `problem` starts with a colon.
pub fn refusal(files: &Files, path: &str, problem: &str) -> Error {
    let (volume, within) = files.locate(path);
    let file = volume.folder().map_or(path.into(), |folder| folder.join(within));
    Error::Refused(format!("{}{problem}. The file was left as it is.", file.display()))
}

impl Folder {
    pub fn new(files: &Files, parent: &str, name: &str) -> Self {
        Self { files: files.clone(), path: format!("{parent}/{name}"), name: name.into() }
    }

    pub fn save_path(&self, slot: Slot) -> String {
        self.path_of(&self.name, slot)
    }

    pub fn main_path(&self) -> String {
        self.save_path(Slot::Main)
    }

    fn path_of(&self, stem: &str, slot: Slot) -> String {
        format!("{}/{}", self.path, slot.file_name(stem))
    }

    pub fn exists(&self) -> bool {
        !self.files.list(&self.path).is_empty()
    }

    pub fn is_a_file(&self) -> bool {
        !self.exists() && self.files.read(&self.path).is_ok()
    }

    pub fn is_ours(&self) -> bool {
        self.own_file(&self.main_path()).is_some()
    }

    /// The content of a file that a fake wrote, and that is still whole.
    pub fn own_file(&self, path: &str) -> Option<Bytes> {
        self.files.read(path).ok().filter(|content| xml::is_ours_and_whole(content))
    }

    /// Tries the files in the game's order.
    pub fn read(&self) -> Result<Content, Error> {
        let (mut damage, mut broken_json) = (None, None);
        for slot in Slot::ORDER {
            let path = self.save_path(slot);
            let refuse = |problem: &str| refusal(&self.files, &path, problem);
            let decoded = match self.files.read(&path) {
                Ok(content) => decode::decode(&content, &self.name),
                Err(error) if is_absent(&error) => Err(Flaw::Damaged(MISSING_SAVE_CAUSE.into())),
                Err(error) => return Err(refuse(&format!(": {error}"))),
            };
            let cause = match decoded {
                Ok(loaded) => return Ok(Content { loaded: Some(loaded), damage }),
                Err(flaw @ Flaw::Model(_)) => return Err(refuse(&format!(": {flaw}"))),
                Err(Flaw::Format1(error)) => {
                    broken_json.get_or_insert(refuse(&format!(":{}: {}", error.line, error.cause)));
                    error.to_string()
                }
                Err(Flaw::Damaged(cause)) => cause,
            };
            damage.get_or_insert(cause);
        }
        broken_json.map_or(Ok(Content { loaded: None, damage }), Err)
    }

    pub fn write(&self, world: &World, game_version: &str, keep_old: bool) -> io::Result<()> {
        let save = (self.name.as_str(), xml::save(world, game_version));
        for (stem, text) in [save, (INFO_FILE, xml::info(world, game_version))] {
            let path = self.path_of(stem, Slot::Main);
            // Unlike the game, a fake puts no damaged file over a whole `_old`.
            if keep_old && let Some(last) = self.own_file(&path) {
                self.put(&self.path_of(stem, Slot::Old), last)?;
            }
            self.put(&path, text.into())?;
        }
        Ok(())
    }

    /// Writes the game's files in place of a save of format 1, which is kept beside them.
    pub fn migrate(&self, world: &World, game_version: &str) -> io::Result<()> {
        let main = self.main_path();
        self.put(&format!("{main}{FORMAT_1_SUFFIX}"), self.files.read(&main)?)?;
        self.put(&self.path_of(INFO_FILE, Slot::Main), xml::info(world, game_version).into())?;
        self.files.write(&main, xml::save(world, game_version))
    }

    fn put(&self, path: &str, content: Bytes) -> io::Result<()> {
        if self.files.exists(path) && self.own_file(path).is_none() {
            self.files.spare(path);
        }
        self.files.write(path, content)
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory)
}
