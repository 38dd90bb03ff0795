//! The folder of one run.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp, civil::DateTime, tz::Offset};

use crate::escape;
use crate::mask::Mask;

const TIME: &str = "%Y-%m-%dT%H-%M-%S%.3fZ";

/// When the run of this folder's name began.
pub(super) fn time_of(name: &str) -> Option<Timestamp> {
    let time = DateTime::strptime(TIME, &name[..=name.find('Z')?]).ok()?;
    Offset::UTC.to_timestamp(time).ok()
}

pub struct RunFolder<'a> {
    path: PathBuf,
    mask: &'a Mask,
    /// Each file that was not written, and why.
    pub withheld: Vec<String>,
}

impl<'a> RunFolder<'a> {
    pub fn create(
        results: &Path,
        mut time: Timestamp,
        build: &str,
        mask: &'a Mask,
    ) -> io::Result<Self> {
        let build = escape::file_name(build);
        std::fs::create_dir_all(results)?;
        loop {
            let path = results.join(format!("{}-{build}", time.strftime(TIME)));
            match std::fs::create_dir(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    time += SignedDuration::from_millis(1);
                }
                made => return made.map(|()| Self { path, mask, withheld: Vec::new() }),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, name: &str, text: &str) -> io::Result<()> {
        if self.admits(name, text) { self.write_bytes(name, text.as_bytes()) } else { Ok(()) }
    }

    /// For a file that is too large to hold twice.
    pub(super) fn write_lines(
        &mut self,
        name: &str,
        lines: impl Iterator<Item = String>,
    ) -> io::Result<()> {
        let path = self.path.join(name);
        let mut file = BufWriter::new(File::create(&path)?);
        for line in lines {
            if !self.admits(name, &line) {
                return std::fs::remove_file(path);
            }
            file.write_all(line.as_bytes())?;
        }
        file.flush()
    }

    /// Only a fault in smoke itself could get a credential this far.
    pub(super) fn admits(&mut self, name: &str, text: &str) -> bool {
        let leaks = self.mask.shows_a_credential(text);
        if leaks {
            self.withheld.push(format!(
                "{name} was not written: it would have shown a key, password or token"
            ));
        }
        !leaks
    }

    /// For pictures, which cannot be masked.
    pub(super) fn write_bytes(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path.join(name);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(path, bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_would_show_a_secret_is_not_written() {
        let (results, mask) = (tempfile::tempdir().unwrap(), Mask::new(Default::default()));
        mask.learn_variable("API_KEY", "k3y&more-123");
        let create = || RunFolder::create(results.path(), Timestamp::UNIX_EPOCH, "../x", &mask);
        let (mut folder, other) = (create().unwrap(), create().unwrap());
        folder.write("report.html", "k3y&amp;more-123").unwrap();
        assert!(folder.withheld[0].contains("a key") && !folder.path.join("report.html").exists());
        folder
            .write_lines("lines", ["a\n", "k3y&more-123\n"].map(String::from).into_iter())
            .unwrap();
        assert!(folder.withheld.len() == 2 && !folder.path.join("lines").exists());
        assert_eq!(other.path, results.path().join("1970-01-01T00-00-00.001Z-___x"));
    }
}
