//! Why the runtime or a fake would not do what was asked.

#![warn(missing_docs)]

use crate::Service;
use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    time::Duration,
};

/// Why a stack did not start, or did not do what was asked.
///
/// Match on the variant and its fields. The words are for people, and may change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No service of this stack has such a switch.
    #[error("unknown switch {name:?}; the switches are {}", known.join(", "))]
    UnknownSwitch {
        /// As it was given.
        name: String,
        /// The switches that there are.
        known: Vec<&'static str>,
    },
    /// The switch does not take this value.
    #[error("{switch} cannot be {value:?}: {cause}")]
    InvalidValue {
        /// The switch's name.
        switch: &'static str,
        /// As it was given.
        value: String,
        /// What is wrong with it, and what would do.
        cause: String,
    },
    /// A stub is wrong, for this cause.
    #[error("wrong stub: {0}")]
    InvalidStub(String),
    /// No stub has this id, or not any more.
    #[error("there is no stub {0}; it may be spent")]
    NoSuchStub(u64),
    /// Another program holds a port that the stack needs.
    #[error("port {} is already in use on {}", .0.port(), .0.ip())]
    PortInUse(SocketAddr),
    /// A file or folder cannot be read, understood or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// As it was given.
        path: PathBuf,
        /// The system's words, or what is wrong with the content.
        cause: String,
    },
    /// A service refused its variables or settings.
    #[error("{service} exited at boot, as the real one would:\n  {}", last_lines.join("\n  "))]
    ExitedAtBoot {
        /// The one that exited.
        service: Service,
        /// The end of its log.
        last_lines: Vec<String>,
    },
    /// A line of a scenario is wrong, or the game refused its step.
    #[error("line {line}: {cause}")]
    Scenario {
        /// Counts from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The journal does not hold the expected calls.
    #[error("{report}")]
    Unmet {
        /// How many calls matched.
        found: usize,
        /// What was expected, and the nearest calls.
        report: String,
    },
    /// The clock cannot jump that far at once. It has not moved.
    #[error("the clock advances by at most {} at a time{}", format_duration(*limit), if *farm_runs { " while the farm runs" } else { "" })]
    JumpTooLong {
        /// The longest jump that would be taken.
        limit: Duration,
        /// Whether the limit is that of a running farm, which an idle one does not have.
        farm_runs: bool,
    },
    /// A jump of the clock ended early. The clock stays where the jump had got to.
    #[error("the jump was cut short after {} of {}, since {by}", format_duration(*done), format_duration(*wanted))]
    JumpCutShort {
        /// How far the clock has moved.
        done: Duration,
        /// How far it was to move.
        wanted: Duration,
        /// What ended it.
        by: Interruption,
    },
    /// The command was carried out, but traffic kept the fakes busy for about a second. Its effect may reach the
    /// next request late.
    #[error(
        "the command was carried out, but the fakes are still busy, so its effect may show late"
    )]
    Unsettled,
    /// A write to the record failed. The stack runs on, but its record stops short.
    #[error("the record is incomplete, since a write to it failed: {0}")]
    RecordFailed(String),
    /// Some other part of the request is wrong, such as a build's name or a duration.
    #[error("{0}")]
    Usage(String),
    /// The request is well formed, but the game or the system will not do it.
    #[error("{0}")]
    Refused(String),
}

/// What ended a jump of the clock early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Interruption {
    /// Somebody stopped the jump, or the whole stack.
    #[error("it was stopped")]
    Stop,
    /// The stack was reset, so nothing of the jump is left.
    #[error("the stack was reset")]
    Reset,
    /// What was left of the jump is past the limit of a running farm.
    #[error("the farm began to run, and the rest is more than it may run at a time")]
    FarmStarted,
}

impl Error {
    /// Whether the request itself is wrong, whatever state the stack is in.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::UnknownSwitch { .. } | Self::InvalidValue { .. } | Self::Usage(_) => true,
            Self::InvalidStub(_) => true,
            Self::JumpTooLong { farm_runs, .. } => !farm_runs,
            _ => false,
        }
    }

    /// The exit status of a program that ends with this error: 64 for wrong usage, and otherwise 1.
    pub fn exit_code(&self) -> u8 {
        if self.is_usage() { 64 } else { 1 }
    }

    /// An [`Error::File`].
    pub fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// Such as `366 days` or `2 days 3h 5s`, and never in months or years, whose length is not obvious.
pub fn format_duration(duration: Duration) -> String {
    const DAY: u64 = 24 * 3600;
    if duration.as_secs() == 0 {
        return format!("{}ms", duration.as_millis());
    }
    let (days, rest) = (duration.as_secs() / DAY, Duration::from_secs(duration.as_secs() % DAY));
    let unit = if days == 1 { "day" } else { "days" };
    match (days, rest) {
        (0, _) => humantime::format_duration(rest).to_string(),
        (_, Duration::ZERO) => format!("{days} {unit}"),
        _ => format!("{days} {unit} {}", humantime::format_duration(rest)),
    }
}
