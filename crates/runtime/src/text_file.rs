//! Reads the files that users name, which may turn out to be huge or endless.

use crate::Error;
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

const MAX_BYTES: u64 = 4 << 20;

/// An error starts with the path.
pub fn read(path: &Path) -> Result<String, Error> {
    File::open(path).and_then(read_from).map_err(|error| Error::file(path, error))
}

/// The text without its byte order mark, and with `\n` for every kind of line end.
pub fn read_from(source: impl Read) -> io::Result<String> {
    let text = String::from_utf8(read_at_most(source, MAX_BYTES)?)
        .map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn read_at_most(source: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Err(too_large(max_bytes));
    }
    Ok(bytes)
}

/// A file that is known to be too large is not read at all.
pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > max_bytes {
        return Err(too_large(max_bytes));
    }
    read_at_most(file, max_bytes)
}

fn too_large(max_bytes: u64) -> io::Error {
    let cause = format!("it is larger than {} MiB", max_bytes >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}
