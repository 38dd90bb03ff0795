use std::io;

use crate::limits::{MAX_DEPTH, MAX_FARMHANDS, MAX_FILE_BYTES, MAX_TEXT_BYTES, MAX_VALUE_BYTES};

/// Why a file is no whole save. A message reads on from the file's name, and quotes nothing from
/// the file. Positions count the bytes of the unpacked XML.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("is missing")]
    Missing,
    #[error("is empty")]
    Empty,
    #[error("is cut short after {at} bytes")]
    Cut { at: u64 },
    #[error("is filled with zeros at byte {at}")]
    Zeros { at: u64 },
    #[error("is damaged at byte {at}: {what}")]
    Malformed { at: u64, what: &'static str },
    /// Its zlib stream, or its entry of a zip, does not unpack.
    #[error("does not unpack: {0}")]
    Packing(String),
    #[error("is no save: it is JSON, and the game writes XML")]
    Json,
    #[error("is no save: it is packed with {0}, so unpack it first")]
    Archive(&'static str),
    #[error("is no save: {0}")]
    NotASave(&'static str),
    #[error("has no <{0}>")]
    Lacks(&'static str),
    #[error("has a <{0}> that the game cannot read")]
    BadValue(&'static str),
    #[error("has a DOCTYPE or entities of its own, which no save has")]
    Entities,
    #[error("nests deeper than the limit of {MAX_DEPTH} elements")]
    TooDeep,
    #[error("is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("has a text longer than the limit of {} MiB", MAX_TEXT_BYTES >> 20)]
    TextTooLong,
    #[error("has a tag or a name longer than the limit of {MAX_VALUE_BYTES} bytes")]
    ValueTooLong,
    #[error("has more farmhands or cabins than the limit of {MAX_FARMHANDS}")]
    TooManyFarmhands,
    /// The fault is in the way to the file, so this says nothing of the file itself.
    #[error("cannot be read: {0}")]
    Io(String),
}

impl From<&io::Error> for Error {
    fn from(error: &io::Error) -> Self {
        if let Some(own) = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>()) {
            return own.clone();
        }
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
                Self::Packing(error.to_string())
            }
            _ => Self::Io(error.to_string()),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::from(&error)
    }
}
