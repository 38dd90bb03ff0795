//! The saves folder, in the game's own files.

pub mod backup;
pub mod damage;
mod decode;
mod edits;
mod folder;
pub mod outside;
pub mod pointer;
mod xml;

pub use folder::refusal;

use crate::SAVES_DIR;
use decode::Origin;
use farm::World;
use folder::{Content, Folder};
use runtime::{Error, Files};
use std::{collections::BTreeMap, io, sync::Arc};

/// Where the play on a real save is stored, in the saves volume.
const PLAYED: &str = "played";

/// What [`farm::Command::SavesFolder`] tells.
#[derive(Default)]
pub struct Listing {
    pub saves: Vec<Arc<World>>,
    pub damage: BTreeMap<String, String>,
    /// The first file that the game might load and this build cannot.
    pub refusal: Option<Error>,
}

pub struct Saves {
    files: Files,
    game_version: String,
    /// The real saves, which are only read, with the folder that takes the writes to each.
    stand_ins: BTreeMap<String, Folder>,
}

fn saves_folder() -> String {
    format!("{SAVES_DIR}/Saves")
}

impl Saves {
    pub fn new(files: &Files, game_version: &str) -> Self {
        Self { files: files.clone(), game_version: game_version.into(), stand_ins: BTreeMap::new() }
    }

    pub fn list(&mut self) -> Listing {
        let is_foreign = self.files.locate(SAVES_DIR).0.is_foreign();
        let mut listing = Listing::default();
        self.stand_ins.clear();
        for name in self.files.list(&saves_folder()) {
            if self.folder(&name).is_a_file() {
                continue;
            }
            match self.read(&name) {
                // No fault of somebody else's volume keeps a fake from making its own farm.
                Err(_) | Ok(Content { loaded: None, .. }) if is_foreign => {}
                Ok(Content { loaded, damage }) => {
                    listing.saves.extend(loaded.map(|loaded| Arc::new(loaded.world)));
                    listing.damage.extend(damage.map(|cause| (name, cause)));
                }
                Err(refusal) => {
                    listing.damage.insert(name, refusal.to_string());
                    listing.refusal.get_or_insert(refusal);
                }
            }
        }
        listing
    }

    /// What the game would load under this name.
    pub fn world(&mut self, name: &str) -> Option<Arc<World>> {
        Some(Arc::new(self.read(name).ok()?.loaded?.world))
    }

    fn read(&mut self, name: &str) -> Result<Content, Error> {
        let folder = self.folder(name);
        let content = folder.read()?;
        let Some(loaded) = &content.loaded else { return Ok(content) };
        match &loaded.origin {
            Origin::Fake => {}
            Origin::Format1 => {
                if let Err(error) = folder.migrate(&loaded.world, &self.game_version) {
                    tracing::warn!("the save {name:?} stays in format 1 for now: {error}");
                }
            }
            // By its digest, so that another copy put in its place is what loads.
            Origin::Real { digest } => {
                let parent = format!("{SAVES_DIR}/{PLAYED}/{digest}");
                let stand_in = Folder::new(&self.files, &parent, name);
                self.stand_ins.insert(name.to_owned(), stand_in.clone());
                if stand_in.exists() {
                    // The real save is the night before the first that was played.
                    let played = stand_in.read()?;
                    return Ok(Content { loaded: played.loaded.or(content.loaded), ..played });
                }
            }
        }
        Ok(content)
    }

    pub fn write(&mut self, world: &World, by_game: bool) -> io::Result<()> {
        let name = &world.save_name;
        if !self.is_real(name) && !self.folder(name).is_ours() {
            // A real save may have been copied over the running farm's.
            self.read(name).ok();
        }
        self.home(name).write(world, &self.game_version, by_game)
    }

    /// For a save that is not whole, under a name that is free.
    pub fn write_text(&self, name: &str, text: &'static str) -> io::Result<()> {
        self.files.write(&self.folder(name).main_path(), text)
    }

    pub fn exists(&self, name: &str) -> bool {
        self.folder(name).exists()
    }

    pub fn is_real(&self, name: &str) -> bool {
        self.stand_ins.contains_key(name)
    }

    /// The main file that a load reads.
    pub fn main_path(&self, name: &str) -> String {
        let played = self.stand_ins.get(name).filter(|folder| folder.exists());
        played.map_or_else(|| self.folder(name).main_path(), Folder::main_path)
    }

    fn home(&self, name: &str) -> Folder {
        self.stand_ins.get(name).cloned().unwrap_or_else(|| self.folder(name))
    }

    fn folder(&self, name: &str) -> Folder {
        Folder::new(&self.files, &saves_folder(), name)
    }
}
