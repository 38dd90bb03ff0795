//! A private key as people paste and save it. `ssh` takes only its exact form.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Without carriage returns and the spaces around each line, and with a last line end.
pub fn tidy(text: &str) -> String {
    text.trim().lines().map(|line| line.trim().to_owned() + "\n").collect()
}

/// The tidy text of a key whose file has another. A file that others may read is left for `ssh` to
/// refuse, and a pipe for it to read.
pub fn tidied(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|it| it.is_file() && it.mode() & 0o077 == 0)?;
    let key = tidy(&runtime::text_file::read(path).ok()?);
    let is_tidy = std::fs::read(path).ok()? == key.as_bytes();
    (key.starts_with("-----BEGIN") && !is_tidy).then_some(key)
}
