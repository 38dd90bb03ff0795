//! The value of `--farm` and `FAKE_FARM`.

use crate::saves::outside;
use farm::Start;
use runtime::Error;
use std::{fs::File, path::PathBuf};

/// The farm that the server starts with. A save in the state folder wins over it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FirstFarm {
    /// A real first boot.
    #[default]
    New,
    /// Three farmhands and a free slot, on Spring 3.
    Sample,
    /// A farm file, or a save: its file, its folder or a backup. It is only read.
    File(PathBuf),
}

impl From<&str> for FirstFarm {
    fn from(name: &str) -> Self {
        match name {
            "new" => Self::New,
            "sample" => Self::Sample,
            path => Self::File(path.into()),
        }
    }
}

impl FirstFarm {
    /// Reads the file, if there is one.
    pub fn read(&self) -> Result<Start, Error> {
        let path = match self {
            Self::New => return Ok(Start::New),
            Self::Sample => return Ok(Start::sample()),
            Self::File(path) => path,
        };
        let refuse = |cause: String| Error::file(path, cause);
        if outside::is_save(path) {
            return outside::read(path).map(|world| Start::Save(world.into())).map_err(refuse);
        }
        let text = File::open(path).and_then(runtime::text_file::read_from);
        let text =
            text.map_err(|error| refuse(format!("{error}; a farm is new, sample or a file")))?;
        Start::parse(&text).map_err(|error| refuse(error.to_string()))
    }
}
