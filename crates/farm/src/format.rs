//! What the stored formats share: a version, errors with a line, and digests.

use serde::Deserialize;
use sha2::{Digest, Sha256};

/// Why a farm file, save or record cannot be used. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct FormatError {
    pub line: usize,
    pub cause: String,
}

/// Read before the rest, which a newer format may have changed.
#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub format: u64,
}

impl FormatError {
    pub(crate) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        Self { line, cause: cause.into() }
    }

    pub(crate) fn from_json(error: &serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause =
            if error.is_eof() { format!("it is cut short ({cause})") } else { cause.into() };
        Self { line: error.line().max(1), cause }
    }
}

impl Versioned {
    pub(crate) fn check(&self, known: u64) -> Result<(), String> {
        match self.format {
            format if (1..=known).contains(&format) => Ok(()),
            format if format > known => {
                Err(format!("format {format} is newer than this build, which reads format {known}"))
            }
            format => Err(format!("format {format} is unknown; this build reads format {known}")),
        }
    }
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Sixteen hex digits of SHA-256.
pub(crate) fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the model's maps have only strings and numbers as keys")
}
