//! The value of `--farm` and `FAKE_FARM`.

use crate::{origin, saves::outside};
use control::reset::FarmChoice;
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
    /// Reads the file, if there is one. `date` is such as `fall 12, year 2`.
    #[doc(hidden)]
    pub fn read(&self, date: Option<&str>) -> Result<Start, Error> {
        origin::dated(self.load()?.1, date)
    }

    /// The same, in the form that the control API takes.
    #[doc(hidden)]
    pub fn choice(&self) -> Result<FarmChoice, Error> {
        Ok(self.load()?.0)
    }

    fn load(&self) -> Result<(FarmChoice, Start), Error> {
        let path = match self {
            Self::New => return Ok((FarmChoice::New, Start::New)),
            Self::Sample => return Ok((FarmChoice::Sample, Start::sample())),
            Self::File(path) => path,
        };
        let refuse = |cause: String| Error::file(path, cause);
        if outside::is_save(path) {
            let world = outside::read(path).map_err(refuse)?;
            return Ok((FarmChoice::Model(farm::save::encode(&world)), Start::Save(world.into())));
        }
        let text = File::open(path).and_then(runtime::text_file::read_from);
        let text =
            text.map_err(|error| refuse(format!("{error}; a farm is new, sample or a file")))?;
        let start = Start::parse(&text).map_err(|error| refuse(error.to_string()))?;
        Ok((FarmChoice::Toml(text), start))
    }
}
