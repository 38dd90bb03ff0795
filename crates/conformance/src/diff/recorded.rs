//! Reads a run folder back, and refuses one that is cut, edited or of a newer format.

use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;

use smoke_core::command::Error;
use smoke_core::mask::recording::{self, Entry, FORMAT};
use smoke_core::report::seal::{SEAL, SUMMARY, Seal, line_digest, lines};

const MAX_FILE_BYTES: u64 = 256 << 20;

pub struct Recorded {
    pub started: Timestamp,
    pub entries: Vec<Entry>,
    pub text: String,
}

struct File<'a> {
    folder: &'a Path,
    name: &'a str,
    text: String,
}

impl<'a> File<'a> {
    fn read(folder: &'a Path, name: &'a str) -> Result<Self, Error> {
        let path = folder.join(name);
        let unreadable = |cause: String| Error::Failed(format!("{}: {cause}", path.display()));
        let missing = |error| unreadable(format!("{error}; give the folder of one run"));
        let size = path.metadata().map_err(missing)?;
        if !size.is_file() || size.len() > MAX_FILE_BYTES {
            return Err(unreadable(format!("not a file of at most {} MiB", MAX_FILE_BYTES >> 20)));
        }
        let bytes = std::fs::read(&path).map_err(|error| unreadable(error.to_string()))?;
        let file = Self { folder, name, text: String::from_utf8_lossy(&bytes).into() };
        file.check_format().map(|()| file)
    }

    fn fault(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::Failed(format!("{}:{line}: {cause}", self.folder.join(self.name).display()))
    }

    fn check_format(&self) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let json = serde_json::Deserializer::from_str(self.text.trim_start_matches('\u{feff}'));
        let line =
            lines(&self.text).find(|(_, line)| line.contains("\"format\"")).map_or(1, |it| it.0);
        match json.into_iter().next() {
            Some(Ok(Version { format })) if format != FORMAT => Err(self.fault(
                line,
                format!("format {format} is not known to this smoke, which reads format {FORMAT}; a newer smoke may read it"),
            )),
            _ => Ok(()),
        }
    }

    fn check(&self, seal: &Seal) -> Result<(), Error> {
        let mut sealed = seal.files.get(self.name).into_iter().flatten();
        let mut last = 0;
        for (number, line) in lines(&self.text) {
            if sealed.next() != Some(&line_digest(line)) {
                return Err(self.fault(number, "this line was edited or cut after the run"));
            }
            last = number;
        }
        sealed.next().map_or(Ok(()), |_| Err(self.fault(last + 1, "the file is cut off here")))
    }

    fn recorded(self) -> Result<Recorded, Error> {
        let parse =
            |(number, line)| serde_json::from_str(line).map_err(|error| self.fault(number, error));
        let entries: Vec<Entry> = lines(&self.text).map(parse).collect::<Result<_, _>>()?;
        match (entries.first(), entries.last()) {
            (Some(&Entry::Run { started, .. }), Some(&Entry::End { entries: before }))
                if before + 1 == entries.len() =>
            {
                let text = lines(&self.text).flat_map(|(_, line)| [line, "\n"]).collect();
                Ok(Recorded { started, entries, text })
            }
            _ => Err(self.fault(entries.len().max(1), "the recording is cut or edited")),
        }
    }
}

pub fn read_run(folder: &Path) -> Result<Recorded, Error> {
    let recording = File::read(folder, recording::FILE)?;
    let (summary, seal) = (File::read(folder, SUMMARY)?, File::read(folder, SEAL)?);
    let seal = serde_json::from_str(seal.text.trim_start_matches('\u{feff}'))
        .map_err(|error| seal.fault(error.line(), error))?;
    recording.check(&seal)?;
    summary.check(&seal)?;
    recording.recorded()
}

/// A recording in the ledger. Version control guards it there, and it has no seal.
pub fn read_accepted(observations: &Path, name: &str) -> Result<Recorded, Error> {
    File::read(observations, name)?.recorded()
}
