//! Reads a run folder back, and refuses one that is cut, edited or of a newer format.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;

use smoke_core::command::Error;
use smoke_core::mask::recording::{self, Entry};
use smoke_core::report::seal::{self, SEAL, SUMMARY, Seal, line_digest};

const MAX_FILE_BYTES: u64 = 1 << 30;

pub struct Recorded {
    pub started: Timestamp,
    pub entries: Vec<Entry>,
}

impl Recorded {
    /// As a recording's file holds it.
    pub fn text(&self) -> String {
        let line = |entry| serde_json::to_string(entry).expect("entries have only text as keys");
        self.entries.iter().map(|entry| line(entry) + "\n").collect()
    }
}

/// It is read a line at a time, since a recording can be large.
struct File<'a> {
    name: &'a str,
    path: PathBuf,
}

impl<'a> File<'a> {
    fn open(folder: &Path, name: &'a str, newest_format: u32) -> Result<Self, Error> {
        let file = Self { name, path: folder.join(name) };
        let missing = |error| file.unreadable(format!("{error}; give the folder of one run"));
        let size = file.path.metadata().map_err(missing)?;
        if !size.is_file() || size.len() > MAX_FILE_BYTES {
            return Err(
                file.unreadable(format!("not a file of at most {} MiB", MAX_FILE_BYTES >> 20))
            );
        }
        file.check_format(newest_format).map(|()| file)
    }

    fn unreadable(&self, cause: impl std::fmt::Display) -> Error {
        Error::Failed(format!("{}: {cause}", self.path.display()))
    }

    fn fault(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::Failed(format!("{}:{line}: {cause}", self.path.display()))
    }

    fn lines(&self) -> Result<impl Iterator<Item = Result<(usize, String), Error>>, Error> {
        let file = fs::File::open(&self.path).map_err(|error| self.unreadable(error))?;
        Ok(seal::lines(file).map(|line| line.map_err(|error| self.unreadable(error))))
    }

    /// The file's first value, which may span lines.
    fn first_value<T: serde::de::DeserializeOwned>(&self) -> serde_json::Result<T> {
        let mut file = BufReader::new(fs::File::open(&self.path).map_err(serde_json::Error::io)?);
        let mark = "\u{feff}".as_bytes();
        if file.fill_buf().is_ok_and(|start| start.starts_with(mark)) {
            file.consume(mark.len());
        }
        T::deserialize(&mut serde_json::Deserializer::from_reader(file))
    }

    fn check_format(&self, newest: u32) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        match self.first_value() {
            Ok(Version { format }) if !(1..=newest).contains(&format) => {
                let line = self.lines()?.flatten().find(|(_, line)| line.contains("\"format\""));
                Err(self.fault(
                    line.map_or(1, |it| it.0),
                    format!("format {format} is not known to this smoke, which reads up to format {newest}; a newer smoke may read it"),
                ))
            }
            _ => Ok(()),
        }
    }

    fn check(&self, seal: &Seal) -> Result<(), Error> {
        let mut sealed = seal.files.get(self.name).into_iter().flatten();
        let mut last = 0;
        for line in self.lines()? {
            let (number, line) = line?;
            if sealed.next() != Some(&line_digest(&line)) {
                return Err(self.fault(number, "this line was edited or cut after the run"));
            }
            last = number;
        }
        sealed.next().map_or(Ok(()), |_| Err(self.fault(last + 1, "the file is cut off here")))
    }

    fn recorded(self) -> Result<Recorded, Error> {
        let parse = |(number, line): (_, String)| {
            serde_json::from_str(&line).map_err(|error| self.fault(number, error))
        };
        let entries: Vec<Entry> =
            self.lines()?.map(|line| parse(line?)).collect::<Result<_, _>>()?;
        match (entries.first(), entries.last()) {
            (Some(&Entry::Run { started, .. }), Some(&Entry::End { entries: before }))
                if before + 1 == entries.len() =>
            {
                Ok(Recorded { started, entries })
            }
            _ => Err(self.fault(entries.len().max(1), "the recording is cut or edited")),
        }
    }
}

pub fn read_run(folder: &Path) -> Result<Recorded, Error> {
    let recording = File::open(folder, recording::FILE, recording::FORMAT)?;
    let summary = File::open(folder, SUMMARY, seal::FORMAT)?;
    let seal = File::open(folder, SEAL, seal::FORMAT)?;
    let seal = seal.first_value().map_err(|error| seal.fault(error.line(), error))?;
    recording.check(&seal)?;
    summary.check(&seal)?;
    recording.recorded()
}

/// A recording in the ledger. Version control guards it there, and it has no seal.
pub fn read_accepted(observations: &Path, name: &str) -> Result<Recorded, Error> {
    File::open(observations, name, recording::FORMAT)?.recorded()
}
