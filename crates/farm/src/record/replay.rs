//! Playing a record against a fresh farm.

use std::fmt;
use std::io::{self, BufRead, Seek, Write};

use super::lines::Lines;
use super::writer::{END, FORMAT, Header, OUR_VERSION, RULES, Step, Writer};
use crate::format::{FormatError, Versioned, to_json};
use crate::hash::StepHasher;
use crate::state::Farm;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replayed {
    pub steps: u64,
    /// After the last step, under today's rules.
    pub hash: String,
    /// The edition of the rules under which the record was made.
    pub recorded_rules: u64,
    /// Where today's rules first give another hash than those did.
    pub first_change: Option<Difference>,
}

/// A step whose hash is not the recorded one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub step: u64,
    pub line: usize,
    /// The start of its JSON.
    pub command: String,
    pub recorded: String,
    pub replayed: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Damaged(#[from] FormatError),
    #[error("the record was made by Fake Junimo {recorded}, and this is {OUR_VERSION}")]
    OtherBuild { recorded: String },
    #[error("{0}; it was recorded under today's rules, so it was edited or the replay diverges")]
    Differs(Difference),
    #[error("cannot write the new record: {0}")]
    Write(io::Error),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, line, command, recorded, replayed } = self;
        write!(
            f,
            "step {step} (line {line}) differs: recorded {recorded}, replayed {replayed}, after {command}"
        )
    }
}

/// A record of today's rules stops at its first difference. One of other rules plays to its end,
/// and [`Replayed::first_change`] says whether its hashes still hold.
pub fn replay(record: impl BufRead, allow_other_build: bool) -> Result<Replayed, ReplayError> {
    play(record, allow_other_build, None::<Writer<io::Empty>>)
}

/// Replays a record, and writes its commands to `out` with the hashes of today's rules.
pub fn rewrite(
    record: impl BufRead,
    allow_other_build: bool,
    out: impl Write + Seek,
) -> Result<Replayed, ReplayError> {
    play(record, allow_other_build, Some(Writer(out)))
}

fn play(
    record: impl BufRead,
    allow_other_build: bool,
    mut copy: Option<Writer<impl Write + Seek>>,
) -> Result<Replayed, ReplayError> {
    let mut lines = Lines::new(record);
    lines.require("the record is empty")?;
    let mut run = Run::begin(&lines, allow_other_build, &mut copy)?;
    let (mut steps, mut first_change) = (0, None);
    while lines.require("the record is cut short: its end mark is missing")? != END {
        let Step { step, command, hash: recorded } = match lines.parse() {
            Ok(step) => step,
            Err(_) if lines.parse::<Versioned>().is_ok() => {
                run = Run::begin(&lines, allow_other_build, &mut copy)?;
                continue;
            }
            Err(error) => return Err(error.into()),
        };
        let Run { header, farm, hasher, steps: expected } = &mut run;
        steps += 1;
        *expected += 1;
        if step != *expected {
            return Err(lines.error(format!("expected step {expected}, found step {step}")).into());
        }
        farm.apply(command.clone());
        let hash = if header.hashes_every_save() { farm.hash() } else { hasher.hash(farm) };
        if hash != recorded && first_change.is_none() {
            let command = to_json(&command).chars().take(200).collect();
            let difference =
                Difference { step, line: lines.number(), command, recorded, replayed: hash };
            if header.rules() == RULES {
                return Err(ReplayError::Differs(difference));
            }
            first_change = Some(difference);
        }
        if let Some(copy) = &mut copy {
            copy.write(&Step { step, command, hash: hasher.hash(farm) })
                .map_err(ReplayError::Write)?;
        }
    }
    if lines.advance()? {
        return Err(lines.error("there is more after the end mark").into());
    }
    Ok(Replayed { steps, hash: run.farm.hash(), recorded_rules: run.header.rules(), first_change })
}

/// One boot of the server. It has a header of its own, and numbers its steps from 1.
struct Run {
    header: Header,
    farm: Farm,
    hasher: StepHasher,
    steps: u64,
}

impl Run {
    /// `lines` stands at the header.
    fn begin(
        lines: &Lines<impl BufRead>,
        allow_other_build: bool,
        copy: &mut Option<Writer<impl Write + Seek>>,
    ) -> Result<Self, ReplayError> {
        lines.parse::<Versioned>()?.check(FORMAT).map_err(|cause| lines.error(cause))?;
        let header: Header = lines.parse()?;
        let is_older = header.rules() < RULES;
        if header.fake_junimo != OUR_VERSION && !is_older && !allow_other_build {
            return Err(ReplayError::OtherBuild { recorded: header.fake_junimo });
        }
        if let Some(copy) = copy {
            copy.write(&header.renewed()).map_err(ReplayError::Write)?;
        }
        Ok(Self { farm: header.farm(), header, hasher: StepHasher::default(), steps: 0 })
    }
}
