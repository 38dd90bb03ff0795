//! `seal.json`: a digest of each recorded line. It shows a slip of the hand or the disk; it is no signature.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::mask::recording::{self, FORMAT};
use crate::salt::hex;

pub const SEAL: &str = "seal.json";
pub const SUMMARY: &str = "summary.json";

#[derive(Serialize, Deserialize)]
pub struct Seal {
    format: u32,
    pub files: BTreeMap<String, Vec<String>>,
}

/// With their numbers. Line ends, blank lines and a byte order mark are not edits.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim().is_empty())
}

pub fn line_digest(line: &str) -> String {
    hex(&digest(&SHA256, line.as_bytes()).as_ref()[..4])
}

/// Seals those of a run's files that were written.
pub fn write(folder: &Path) -> io::Result<()> {
    let mut files = BTreeMap::new();
    for name in [recording::FILE, SUMMARY].into_iter().filter(|name| folder.join(name).exists()) {
        let text = std::fs::read_to_string(folder.join(name))?;
        files.insert(name.into(), lines(&text).map(|(_, line)| line_digest(line)).collect());
    }
    std::fs::write(
        folder.join(SEAL),
        serde_json::to_string(&Seal { format: FORMAT, files })? + "\n",
    )
}
