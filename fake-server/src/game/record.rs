//! The file that `--record` names.

use farm::{Config, record::Recorder};
use parking_lot::Mutex;
use runtime::Error;
use serde::Deserialize;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::{Path, PathBuf},
    sync::Arc,
};

const MAX_HEADER_LENGTH: u64 = 64 << 10;

pub type Record = Recorder<Arc<File>>;

/// It stays open and locked from one run to the next.
pub struct RecordFile {
    path: PathBuf,
    file: Mutex<Option<Arc<File>>>,
}

impl RecordFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: Mutex::default() }
    }

    /// Each run starts the record anew. Its first steps hold the saves that the run found.
    pub fn start(&self, config: &Config) -> Result<Record, Error> {
        let started = self.emptied().and_then(|file| Recorder::start(file, config));
        started.map_err(|cause| Error::file(&self.path, format!("cannot record to it: {cause}")))
    }

    fn emptied(&self) -> io::Result<Arc<File>> {
        let mut kept = self.file.lock();
        let mut file = kept.clone().map_or_else(|| open(&self.path).map(Arc::new), Ok)?;
        *kept = Some(file.clone());
        file.set_len(0)?;
        file.rewind()?;
        Ok(file)
    }
}

fn open(path: &Path) -> io::Result<File> {
    #[derive(Deserialize)]
    struct Header {
        #[serde(rename = "fake_junimo")]
        _version: String,
        #[serde(rename = "config")]
        _config: serde::de::IgnoredAny,
    }
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    file.try_lock().map_err(|_| io::Error::other("another running stack records to it"))?;
    let mut first_line = Vec::new();
    BufReader::new((&file).take(MAX_HEADER_LENGTH)).read_until(b'\n', &mut first_line)?;
    if !first_line.is_empty() && serde_json::from_slice::<Header>(&first_line).is_err() {
        return Err(io::Error::other("it exists and is not a record, so it was left as it is"));
    }
    Ok(file)
}
