//! The file that `--record` names.

use super::Game;
use farm::{Command, Config, record::Recorder};
use parking_lot::Mutex;
use runtime::{Error, Shared};
use serde::Deserialize;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering::Relaxed},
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
        if self.mergeable_ms(command).is_none_or(|ms| ms > room) {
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
    last_run: Mutex<Option<Run>>,
}

/// What one boot of the server has written to.
struct Run {
    file: Arc<File>,
    resets: u64,
    header: Range<u64>,
}

impl RecordFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, last_run: Mutex::default() }
    }

    /// A restart adds a run to the record, and a reset starts it anew. A run's first steps hold the saves that it found.
    pub fn start(&self, config: &Config, shared: &Shared) -> Result<Record, Error> {
        let recorder = self
            .add_run(config, shared.resets.load(Relaxed))
            .map_err(|cause| Error::file(&self.path, format!("cannot record to it: {cause}")))?;
        Ok(Record { recorder, passed_ms: 0 })
    }

    fn add_run(&self, config: &Config, resets: u64) -> io::Result<Recorder<Arc<File>>> {
        let mut last_run = self.last_run.lock();
        let (mut file, start) = match &mut *last_run {
            Some(run) if run.resets == resets => (run.file.clone(), run.end()?),
            Some(run) => (run.file.clone(), 0),
            None => (Arc::new(open(&self.path)?), 0),
        };
        file.set_len(start)?;
        file.seek(SeekFrom::Start(start))?;
        let recorder = Recorder::start(file.clone(), config)?;
        let header = start..file.stream_position()?;
        *last_run = Some(Run { file, resets, header });
        Ok(recorder)
    }
}

impl Run {
    /// A run without a step is not kept, or a restart loop would fill the disk with headers.
    fn end(&mut self) -> io::Result<u64> {
        let end = self.file.stream_position()?;
        Ok(if end == self.header.end { self.header.start } else { end })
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
