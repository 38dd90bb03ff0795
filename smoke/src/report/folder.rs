//! The folder of one run. Every text reaches it through redaction's second pass.

use std::io;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::escape;
use crate::redact::SecondPass;

pub struct RunFolder {
    path: PathBuf,
    second_pass: SecondPass,
    /// Each file that was not written, and why.
    pub withheld: Vec<String>,
}

impl RunFolder {
    pub fn create(
        results: &Path,
        mut time: Timestamp,
        build: &str,
        second_pass: SecondPass,
    ) -> io::Result<Self> {
        let build = escape::file_name(&second_pass.apply(build).unwrap_or_default());
        std::fs::create_dir_all(results)?;
        loop {
            let path = results.join(format!("{}-{build}", time.strftime("%Y-%m-%dT%H-%M-%S%.3fZ")));
            match std::fs::create_dir(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    time += SignedDuration::from_millis(1);
                }
                made => return made.map(|()| Self { path, second_pass, withheld: Vec::new() }),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the text as it was written, or `None` if it had to be withheld.
    pub fn write(&mut self, name: &str, text: &str) -> io::Result<Option<String>> {
        let text = self.redact(name, text);
        text.map(|text| self.write_bytes(name, text.as_bytes()).map(|()| text)).transpose()
    }

    pub(super) fn redact(&mut self, name: &str, text: &str) -> Option<String> {
        let withhold = |leak| self.withheld.push(format!("{name} was not written: {leak}"));
        self.second_pass.apply(text).map_err(withhold).ok()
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
    use crate::redact::Redactor;

    #[test]
    fn a_file_that_would_show_a_secret_is_not_written() {
        let (results, redactor) = (tempfile::tempdir().unwrap(), Redactor::new(b""));
        redactor.learn_variable("API_KEY", "k3y&more-123");
        let create = || {
            RunFolder::create(results.path(), Timestamp::UNIX_EPOCH, "../x", redactor.second_pass())
        };
        let (mut folder, other) = (create().unwrap(), create().unwrap());
        assert_eq!(folder.write("report.html", "k3y&amp;more-123").unwrap(), None);
        assert!(folder.withheld[0].contains("a key") && !folder.path.join("report.html").exists());
        assert_eq!(other.path, results.path().join("1970-01-01T00-00-00.001Z-___x"));
    }
}
