//! Which machine a deployment stands on, so that two stacks with one seed are not taken for each other.

use crate::{Error, OWNERSHIP_MARKER};
use std::{
    fs::File,
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::Path,
};

/// Written like the `ID` of Docker's daemon. It never reaches the farm, so records do not depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostId(u128);

impl HostId {
    pub fn random() -> Self {
        let half = || u128::from(RandomState::new().hash_one(0));
        Self(half() << 64 | half())
    }

    /// The one that a folder of ours holds, which is a new one the first time.
    pub fn kept_in(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(format!("{OWNERSHIP_MARKER}-host"));
        let refuse = |error: io::Error| Error::file(&path, error);
        // An empty file is what a full disk left.
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            let digits = crate::text_file::read(&path)?.trim().replace('-', "");
            let id = u128::from_str_radix(&digits, 16).map(Self);
            return id.map_err(|_| refuse(io::Error::other("it holds no id; delete it")));
        }
        let id = Self::random();
        File::create(&path)
            .and_then(|mut file| file.write_all(format!("{id}\n").as_bytes()))
            .map_err(refuse)?;
        Ok(id)
    }
}

impl std::fmt::Display for HostId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let hex = format!("{:032x}", self.0);
        formatter.pad(&[&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
    }
}
