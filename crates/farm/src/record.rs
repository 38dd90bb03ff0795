//! Records: a header, then each command with the hash after it, one a line, then an end mark.

use std::io::{self, BufRead, Read, Seek, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::chat::LoggedIn;
use crate::format::{Versioned, to_json, without_bom};
use crate::{Command, Config, Farm, FormatError};

const FORMAT: u64 = 2;
const OUR_VERSION: &str = env!("CARGO_PKG_VERSION");
const MAX_LINE_BYTES: u64 = 64 << 20;
/// Without it, a record that was cut between two lines would pass for a whole one.
const END: &str = "{\"end\":true}";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    fake_junimo: String,
    /// Holds the seed and the build.
    config: Config,
}

#[derive(Serialize, Deserialize)]
struct Step {
    step: u64,
    command: Command,
    hash: String,
}

/// Each step overwrites the end mark and adds a new one, so the file is whole at any moment.
#[derive(Debug)]
pub struct Recorder<W> {
    out: W,
    steps: u64,
    /// As the last step left it: a command may itself end its sender's stay.
    logged_in: LoggedIn,
}

impl<W: Write + Seek> Recorder<W> {
    /// `config` is the one that [`Farm::new`] was given.
    pub fn start(out: W, config: &Config) -> io::Result<Self> {
        let mut recorder = Self { out, steps: 0, logged_in: LoggedIn::default() };
        let fake_junimo = OUR_VERSION.to_owned();
        recorder.write(&Header { format: FORMAT, fake_junimo, config: config.clone() })?;
        Ok(recorder)
    }

    /// Call it after every command, refused or not.
    pub fn step(&mut self, command: &Command, after: &Farm) -> io::Result<()> {
        self.steps += 1;
        let command = self.logged_in.without_secrets(command, after.config.password.as_ref());
        self.logged_in = LoggedIn::on(after);
        self.write(&Step { step: self.steps, command, hash: after.hash() })
    }

    fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.out.write_all(format!("{}\n{END}\n", to_json(line)).as_bytes())?;
        self.out.flush()?;
        self.out.seek_relative(-(END.len() as i64 + 1))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replayed {
    pub steps: u64,
    pub hash: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Damaged(#[from] FormatError),
    #[error("the record was made by Fake Junimo {recorded}, and this is {OUR_VERSION}")]
    OtherBuild { recorded: String },
    #[error(
        "step {step} (line {line}) differs: recorded {recorded}, replayed {replayed}, after {command}"
    )]
    Differs { step: u64, line: usize, command: String, recorded: String, replayed: String },
}

/// Runs a record against a fresh farm, a line at a time, and stops at the first difference.
pub fn replay(record: impl BufRead, allow_other_build: bool) -> Result<Replayed, ReplayError> {
    let mut lines = Lines { record, number: 0, text: String::new() };
    lines.require("the record is empty")?;
    lines.parse::<Versioned>()?.check(FORMAT).map_err(|cause| lines.error(cause))?;
    let header: Header = lines.parse()?;
    if header.fake_junimo != OUR_VERSION && !allow_other_build {
        return Err(ReplayError::OtherBuild { recorded: header.fake_junimo });
    }
    let mut farm = Farm::new(header.config);
    farm.repeats_ids = header.format == 1;
    let mut steps = 0;
    while lines.require("the record is cut short: its end mark is missing")? != END {
        let Step { step, command, hash: recorded } = lines.parse()?;
        steps += 1;
        if step != steps {
            return Err(lines.error(format!("expected step {steps}, found step {step}")).into());
        }
        farm.apply(command.clone());
        let replayed = farm.hash();
        if replayed != recorded {
            let command = to_json(&command).chars().take(200).collect();
            return Err(ReplayError::Differs {
                step,
                line: lines.number,
                command,
                recorded,
                replayed,
            });
        }
    }
    if lines.advance()? {
        return Err(lines.error("there is more after the end mark").into());
    }
    Ok(Replayed { steps, hash: farm.hash() })
}

struct Lines<R> {
    record: R,
    number: usize,
    text: String,
}

impl<R: BufRead> Lines<R> {
    /// Moves to the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool, FormatError> {
        loop {
            self.text.clear();
            self.number += 1;
            let read = self.record.by_ref().take(MAX_LINE_BYTES).read_line(&mut self.text);
            match read.map_err(|error| self.error(error.to_string()))? as u64 {
                0 => return Ok(false),
                MAX_LINE_BYTES => return Err(self.error("the line is longer than 64 MiB")),
                _ if self.line().is_empty() => {}
                _ => return Ok(true),
            }
        }
    }

    fn require(&mut self, if_missing: &str) -> Result<&str, FormatError> {
        if self.advance()? { Ok(self.line()) } else { Err(self.error(if_missing)) }
    }

    fn line(&self) -> &str {
        without_bom(&self.text).trim()
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, FormatError> {
        serde_json::from_str(self.line())
            .map_err(|error| self.error(FormatError::from_json(&error).cause))
    }

    fn error(&self, cause: impl Into<String>) -> FormatError {
        FormatError { line: self.number, cause: cause.into() }
    }
}
