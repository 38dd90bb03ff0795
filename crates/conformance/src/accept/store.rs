//! Adds one folder to the ledger, whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use observations::Findings;
use observations::layout::{FINDINGS, RECORDINGS};

use smoke_core::mask::recording;

/// Inside `observations`: one that no earlier evidence has.
pub fn free_folder(observations: &Path, build: &str, name: &str) -> PathBuf {
    let names = (1..).map(|number| match number {
        1 => name.to_owned(),
        _ => format!("{name}-{number}"),
    });
    let mut folders = names.map(|name| Path::new(RECORDINGS).join(build).join(name));
    folders
        .find(|it| observations.join(it).symlink_metadata().is_err())
        .expect("the names never end")
}

/// The files are written aside, in the nearest folder that exists, and one rename brings them in.
pub fn add(folder: &Path, findings: &Findings, recording: &str) -> io::Result<()> {
    let folder = std::path::absolute(folder)?;
    let first_new = folder.ancestors().take_while(|it| !it.exists()).last().unwrap_or(&folder);
    let parent = first_new.parent().ok_or(io::ErrorKind::NotFound)?;
    let aside = tempfile::Builder::new().prefix(".accept-").tempdir_in(parent)?;
    let inner = aside.path().join(folder.strip_prefix(parent).map_err(io::Error::other)?);
    std::fs::create_dir_all(&inner)?;
    for (name, text) in [(recording::FILE, recording), (FINDINGS, &findings.to_toml())] {
        let mut file = std::fs::File::create_new(inner.join(name))?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
    }
    // A rename does not replace a folder that holds anything.
    std::fs::rename(aside.path().join(first_new.file_name().unwrap_or_default()), first_new)
}
