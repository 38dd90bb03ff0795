//! The lines of a record, and writing them.

use std::io::{self, Seek, Write};

use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::config::Config;
use crate::format::to_json;
use crate::state::Farm;

/// The edition of the farm's rules. Raise it when the same commands come to give other hashes.
pub const RULES: u64 = 2;

pub(super) const FORMAT: u64 = 3;
pub(super) const OUR_VERSION: &str = env!("CARGO_PKG_VERSION");
/// Without it, a record that was cut between two lines would pass for a whole one.
pub(super) const END: &str = "{\"end\":true}";

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: u64,
    pub fake_junimo: String,
    rules: Option<u64>,
    /// Carried over from a record of format 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    repeats_ids: bool,
    /// Holds the seed and the build.
    config: Config,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub step: u64,
    pub command: Command,
    pub hash: String,
}

/// Each line overwrites the end mark and adds a new one, so the file is whole at any moment.
#[derive(Debug)]
pub(super) struct Writer<W>(pub W);

impl Header {
    pub fn new(config: Config) -> Self {
        let fake_junimo = OUR_VERSION.to_owned();
        Self { format: FORMAT, fake_junimo, rules: Some(RULES), repeats_ids: false, config }
    }

    /// Before records named their rules, each format had its own.
    pub fn rules(&self) -> u64 {
        self.rules.unwrap_or(self.format)
    }

    /// Until format 3, each step had the hash of the state with every save in it.
    pub fn hashes_every_save(&self) -> bool {
        self.format < 3
    }

    /// The header that today's version gives the same run.
    pub fn renewed(&self) -> Self {
        let repeats_ids = self.repeats_ids || self.format == 1;
        Self { repeats_ids, ..Self::new(self.config.clone()) }
    }

    /// The farm that the run began with.
    pub fn farm(&self) -> Farm {
        let Self { repeats_ids, config, .. } = self.renewed();
        Farm { repeats_ids, ..Farm::new(config) }
    }
}

impl<W: Write + Seek> Writer<W> {
    pub fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.0.write_all(format!("{}\n{END}\n", to_json(line)).as_bytes())?;
        self.0.flush()?;
        self.0.seek_relative(-(END.len() as i64 + 1))
    }
}
