//! What is refused as too large. A modded save of 100 MB is well within each limit.

const MIB: u64 = 1 << 20;

/// The XML of one file, once unpacked.
pub const MAX_FILE_BYTES: u64 = 512 * MIB;
/// One run of text or one comment, which the parser holds in memory.
pub const MAX_TEXT_BYTES: u64 = 32 * MIB;
/// One tag with its attributes, or one value that is kept, such as a name.
pub const MAX_VALUE_BYTES: usize = 4096;
/// Elements within elements. The game's own saves reach about 15.
pub const MAX_DEPTH: usize = 256;
/// Farmhands, and also cabins.
pub const MAX_FARMHANDS: usize = 1000;
/// The files and folders that are looked through for saves.
pub const MAX_ENTRIES: usize = 20_000;
/// All the files of a zip, once unpacked.
pub const MAX_ZIP_BYTES: u64 = 2048 * MIB;
