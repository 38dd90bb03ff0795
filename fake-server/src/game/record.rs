//! The file that `--record` names.

use fake_kit::Error;
use farm::{Config, record::Recorder};
use serde::Deserialize;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

const LONGEST_HEADER: u64 = 64 << 10;

pub type Record = Recorder<File>;

/// Each run starts the record anew, since its first steps hold the saves that the run found.
pub fn start(path: &Path, config: &Config) -> Result<Record, Error> {
    let started = open(path).and_then(|file| Recorder::start(file, config));
    started.map_err(|cause| Error::Refused(format!("cannot record to {}: {cause}", path.display())))
}

fn open(path: &Path) -> io::Result<File> {
    #[derive(Deserialize)]
    struct Header {
        #[serde(rename = "fake_junimo")]
        _version: String,
        #[serde(rename = "config")]
        _config: serde::de::IgnoredAny,
    }
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    file.try_lock().map_err(|_| io::Error::other("another running stack records to it"))?;
    let mut first_line = Vec::new();
    BufReader::new((&file).take(LONGEST_HEADER)).read_until(b'\n', &mut first_line)?;
    if !first_line.is_empty() && serde_json::from_slice::<Header>(&first_line).is_err() {
        return Err(io::Error::other("it exists and is not a record, so it was left as it is"));
    }
    file.set_len(0)?;
    file.rewind()?;
    Ok(file)
}
