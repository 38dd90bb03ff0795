//! Log lines that mean something: the stages of a boot, known faults, and known noise.

mod boot;
mod running;
mod steam;

pub use boot::{BOOT_STAGES, FATAL, INSTALLING_SMAPI, WAITING_FOR_FILES};
pub use running::{CONTENT_FOLDER, DAMAGED_FILES, IN_THE_WORLD, MISSING_SDK, MOD_NOT_LOADED};
pub use steam::{DISPLACED, LOGIN_FAILURES, SIGN_IN_PROMPTS};

use super::{Restart, Verdict};
use crate::gather::LogEntry;

pub const DOWNLOAD: &str = "docker compose run --rm -it steam-auth download";
pub const SETUP: &str = "docker compose run --rm -it steam-auth setup";
pub const PULL: &str = "docker compose pull && docker compose up -d";
pub const RESTART: &str = "Run: docker compose restart server";
pub const NO_SPACE: &str = "No space left on device";

/// Errors that a working server prints.
const NOISE: [&str; 3] = ["initializing XACT", "Content/XACT/", "Server is not running."];

#[derive(Clone, Copy)]
pub struct Signature {
    pub text: &'static str,
    pub cause: &'static str,
    pub fix: &'static str,
    pub restart: Restart,
}

impl Signature {
    /// The same fault, in other words.
    const fn or(self, text: &'static str) -> Self {
        Self { text, ..self }
    }

    pub fn failure(&self) -> Verdict {
        Verdict::fail(self.cause, self.fix, self.restart)
    }
}

/// The latest line that has one of `signatures`.
pub fn matching<'a, 'b>(
    signatures: &'a [Signature],
    lines: impl DoubleEndedIterator<Item = &'b LogEntry>,
) -> Option<(&'a Signature, &'b LogEntry)> {
    let known = |line: &LogEntry| signatures.iter().find(|known| line.contains(known.text));
    lines.rev().find_map(|line| Some((known(line)?, line)))
}

/// The failure for the latest line that has one of `signatures`.
pub fn find<'a>(
    signatures: &[Signature],
    lines: impl DoubleEndedIterator<Item = &'a LogEntry>,
) -> Option<Verdict> {
    matching(signatures, lines).map(|(known, line)| known.failure().evidence([&line.text]))
}

pub fn is_noise(line: &LogEntry) -> bool {
    NOISE.iter().any(|text| line.text.contains(text))
}

/// Whether a line may go into the recording. Others can hold chat, and names that nobody knows.
pub fn is_recorded(line: &LogEntry) -> bool {
    let faults = [FATAL, DAMAGED_FILES, MISSING_SDK].into_iter().flatten().map(|known| known.text);
    let mut texts = BOOT_STAGES.iter().map(|(text, _)| *text).chain(faults);
    line.is_error() || texts.any(|text| line.text.contains(text))
}
