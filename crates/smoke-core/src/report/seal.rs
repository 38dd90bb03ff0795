//! `seal.json`: a digest of each recorded line. It shows a slip of the hand or the disk; it is no signature.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::mask::recording;
use crate::salt::hex;

pub const FORMAT: u32 = 1;
pub const SEAL: &str = "seal.json";
pub const SUMMARY: &str = "summary.json";

#[derive(Serialize, Deserialize)]
pub struct Seal {
    format: u32,
    pub files: BTreeMap<String, Vec<String>>,
}

/// With their numbers. Line ends, blank lines and a byte order mark are not edits.
pub fn lines(file: File) -> impl Iterator<Item = io::Result<(usize, String)>> {
    let text = |bytes: Vec<u8>| {
        String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .trim_end_matches('\r')
            .to_owned()
    };
    let all = (1..).zip(BufReader::new(file).split(b'\n'));
    let all = all.map(move |(number, line)| Ok((number, text(line?))));
    all.filter(|line| !line.as_ref().is_ok_and(|(_, line)| line.trim().is_empty()))
}

pub fn line_digest(line: &str) -> String {
    hex(&digest(&SHA256, line.as_bytes()).as_ref()[..4])
}

/// Seals those of a run's files that were written.
pub fn write(folder: &Path) -> io::Result<()> {
    let mut files = BTreeMap::new();
    for name in [recording::FILE, SUMMARY].into_iter().filter(|name| folder.join(name).exists()) {
        let digests = lines(File::open(folder.join(name))?).map(|line| Ok(line_digest(&line?.1)));
        files.insert(name.into(), digests.collect::<io::Result<_>>()?);
    }
    std::fs::write(
        folder.join(SEAL),
        serde_json::to_string(&Seal { format: FORMAT, files })? + "\n",
    )
}
