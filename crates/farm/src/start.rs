//! The farm that a first boot makes.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::farm_file::FarmFile;
use crate::farm_file::check;
use crate::format::FormatError;
use crate::world::World;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// A real first boot, from the settings.
    #[default]
    New,
    File(Box<FarmFile>),
    /// A copy of a save from elsewhere.
    Save(Box<World>),
}

impl Start {
    pub fn sample() -> Self {
        static SAMPLE: LazyLock<Start> = LazyLock::new(|| {
            Start::parse(include_str!("../sample.toml")).expect("a test reads the sample")
        });
        SAMPLE.clone()
    }

    pub fn parse(text: &str) -> Result<Self, FormatError> {
        check::parse(text).map(|file| Self::File(Box::new(file)))
    }

    /// The code that Galaxy should hand out for this farm, with its one-letter prefix.
    pub fn invite_code(&self) -> Option<&str> {
        match self {
            Self::New | Self::Save(_) => None,
            Self::File(file) => file.invite_code.as_deref(),
        }
    }
}
