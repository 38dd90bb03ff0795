//! The files of a run that are neither results nor a recording.

use crate::plays::Play;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MediaKind {
    Screenshot,
    Clip,
    /// A container's, which only the mask makes.
    Log,
}

/// Pictures cannot be masked, and are taken only if asked for.
pub struct Media {
    pub kind: MediaKind,
    /// Our own words for the moment, safe in a file name.
    pub name: String,
    pub play: Option<Play>,
    pub bytes: Vec<u8>,
}
