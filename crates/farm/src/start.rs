//! The farm that a first boot makes.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::calendar::Date;
use crate::farm_file::FarmFile;
use crate::farm_file::check;
use crate::format::FormatError;
use crate::start_date::StartDate;
use crate::world::World;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// A real first boot, from the settings.
    #[default]
    New,
    /// The same, on a later day.
    NewOn(Date),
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

    /// The same farm on another date.
    #[must_use]
    pub fn on(self, date: StartDate) -> Self {
        match self {
            Self::New => Self::NewOn(date.or_in(1)),
            Self::NewOn(own) => Self::NewOn(date.or_in(own.year)),
            Self::File(mut file) => {
                let Date { year, season, day } = date.or_in(file.year.unwrap_or(1));
                (file.year, file.season, file.day) =
                    (Some(year), Some(season.key().into()), Some(day));
                Self::File(file)
            }
            Self::Save(mut world) => {
                world.start_on(date.or_in(world.date.year));
                Self::Save(world)
            }
        }
    }

    /// The code that Galaxy should hand out for this farm, with its one-letter prefix.
    pub fn invite_code(&self) -> Option<&str> {
        match self {
            Self::New | Self::NewOn(_) | Self::Save(_) => None,
            Self::File(file) => file.invite_code.as_deref(),
        }
    }
}
