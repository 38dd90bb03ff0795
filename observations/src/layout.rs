//! Which files of an observations folder are read. The build script shares this module.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub const BEHAVIOURS: &str = "behaviours";
pub const PROFILES: &str = "profiles";
pub const RECORDINGS: &str = "recordings";
pub const CONFORMANCE: &str = "conformance.toml";
/// In each folder that `smoke accept` wrote: `recordings/BUILD_ID/DATE-GRADE/`.
pub const FINDINGS: &str = "findings.toml";

/// Their paths inside `root`.
pub fn data_files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = [entries(root, BEHAVIOURS)?, entries(root, PROFILES)?].concat();
    names.retain(|name| name.extension().is_some_and(|extension| extension == "toml"));
    names.push(CONFORMANCE.into());
    for build in entries(root, RECORDINGS)?.iter().filter(|build| root.join(build).is_dir()) {
        names.extend(entries(root, build)?.iter().map(|run| run.join(FINDINGS)));
    }
    names.retain(|name| root.join(name).is_file());
    names.sort();
    Ok(names)
}

/// Hidden ones are an editor's, or an `accept` that has not finished.
fn entries(root: &Path, folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let listed = match fs::read_dir(root.join(&folder)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listed => listed?.collect::<io::Result<Vec<_>>>()?,
    };
    let names = listed.iter().map(fs::DirEntry::file_name);
    let shown = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    Ok(shown.map(|name| folder.as_ref().join(name)).collect())
}
