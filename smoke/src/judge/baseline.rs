//! What the results folder remembers between runs: each target's farm, and the salt of the masks.

use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::gather::FarmMark;
use crate::redact::random_token;

const FORMAT: u32 = 1;

pub struct Baselines {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    #[serde(flatten)]
    farm: Option<FarmMark>,
}

impl Baselines {
    pub fn open(results: &Path) -> io::Result<Self> {
        let folder = results.join("baselines");
        std::fs::create_dir_all(results)?;
        std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        Ok(Self { folder })
    }

    /// Made on first use. With it, a guessed name could be tested against its mask.
    pub fn salt(&self) -> io::Result<Vec<u8>> {
        let path = self.folder.join("salt");
        if !path.exists() {
            // If another run was first, its salt is the one to use.
            let _ = self.staged(random_token().as_bytes())?.persist_noclobber(&path);
        }
        std::fs::read(path)
    }

    pub fn load(&self, key: &str) -> Option<Result<FarmMark, String>> {
        let path = self.path(key);
        let stored = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            Err(error) => Err(error.to_string()),
            Ok(bytes) => serde_json::from_slice::<Stored>(&bytes).map_err(|it| it.to_string()),
        };
        let farm = stored.and_then(|stored| match stored.format {
            ..=FORMAT => stored.farm.ok_or_else(|| "it describes no farm".to_owned()),
            newer => Err(format!("its format {newer} needs a newer smoke")),
        });
        Some(farm.map_err(|why| format!("baselines/{key}.json: {why}")))
    }

    pub fn store(&self, key: &str, farm: &FarmMark) -> io::Result<()> {
        let stored = Stored { format: FORMAT, farm: Some(farm.clone()) };
        self.staged(&serde_json::to_vec_pretty(&stored)?)?.persist(self.path(key))?;
        Ok(())
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}.json"))
    }

    fn staged(&self, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(bytes)?;
        Ok(file)
    }
}
