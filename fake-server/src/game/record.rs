//! The file that `--record` names.

use super::Game;
use farm::{Command, Config, record::Recorder};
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
/// The most time that one step of a jump holds. A farm takes that much in one command at any clock speed.
const MAX_MERGED_MS: u64 = 25 * 60 * 1000;

pub struct Record {
    recorder: Recorder<Arc<File>>,
    /// Time that has passed in a jump and is not written yet. In one piece it gives the same farm as in many.
    passed_ms: u64,
}

impl Game {
    /// Call it before the farm takes a command, and give what it returns to [`Self::finish_recording`].
    pub(super) fn begin_recording(&mut self, command: &Command) -> Option<Command> {
        let room = MAX_MERGED_MS.saturating_sub(self.record.as_ref()?.passed_ms);
        if !self.mergeable_ms(command).is_some_and(|ms| ms <= room) {
            self.record_passed_time();
        }
        Some(command.clone())
    }

    pub(super) fn finish_recording(&mut self, command: Command, was_taken: bool) {
        match (self.mergeable_ms(&command), &mut self.record) {
            (Some(ms), Some(record)) if was_taken => record.passed_ms += ms,
            _ => self.write_step(&command),
        }
    }

    pub fn record_passed_time(&mut self) {
        if let Some(ms @ 1..) = self.record.as_mut().map(|it| std::mem::take(&mut it.passed_ms)) {
            self.write_step(&Command::Advance { ms });
        }
    }

    fn mergeable_ms(&self, command: &Command) -> Option<u64> {
        let Command::Advance { ms } = command else { return None };
        self.process.clock().is_jumping().then_some(*ms)
    }

    fn write_step(&mut self, command: &Command) {
        if let Some(record) = &mut self.record
            && let Err(error) = record.recorder.step(command, &self.farm)
        {
            self.process.log(format!("Fake Junimo stopped recording: {error}"));
            self.process.shared().record_failure.get_or_init(|| error.to_string());
            self.record = None;
        }
    }
}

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
        let recorder = started
            .map_err(|cause| Error::file(&self.path, format!("cannot record to it: {cause}")))?;
        Ok(Record { recorder, passed_ms: 0 })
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
