//! The user's state folder: what smoke remembers between runs, wherever it is started from.

use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::salt::Salt;

/// One kind of thing that is remembered, each under a key.
pub trait Record: Serialize + DeserializeOwned {
    /// Inside the state folder.
    const FOLDER: &str;
    const FORMAT: u32;
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    record: T,
}

pub struct StateDir {
    path: PathBuf,
    /// Or why the folder cannot be used.
    salt: Result<Salt, String>,
}

impl StateDir {
    /// Under `$XDG_STATE_HOME`, which the specification ignores unless it is absolute.
    pub fn usual_path() -> PathBuf {
        let set = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from);
        let in_home = || std::env::home_dir().unwrap_or("/".into()).join(".local/state");
        set.filter(|path| path.is_absolute()).unwrap_or_else(in_home).join("fake-junimo/smoke")
    }

    /// A folder that cannot be made is no reason to give no verdict: storing in it fails instead.
    pub fn open(path: &Path) -> Self {
        let file = path.join("salt");
        let salt = || {
            if !file.exists() {
                // If another run was first, its salt is the one to use.
                let _ = staged(path, Salt::random().as_str().as_bytes())?.persist_noclobber(&file);
            }
            std::fs::read_to_string(&file).map(Salt::from)
        };
        Self { path: path.to_owned(), salt: salt().map_err(|error: io::Error| error.to_string()) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_writable(&self) -> bool {
        self.salt.is_ok() && nix::unistd::access(&self.path, nix::unistd::AccessFlags::W_OK).is_ok()
    }

    /// Lasts as long as the folder, or only for this run if there is none.
    pub fn salt(&self) -> Salt {
        self.salt.clone().unwrap_or_else(|_| Salt::random())
    }

    /// `None` if nothing is stored. The key may be private: no file is named after it.
    pub fn load<T: Record>(&self, key: &str) -> Option<Result<T, String>> {
        read(&self.file::<T>(key).ok()?)
    }

    /// Replaces the record whole or not at all. Only the owner can read it.
    pub fn store<T: Record>(&self, key: &str, record: &T) -> io::Result<()> {
        let path = self.file::<T>(key)?;
        let json = serde_json::to_vec_pretty(&Versioned { format: T::FORMAT, record })?;
        if std::fs::read(&path).is_ok_and(|stored| stored == json) {
            return Ok(());
        }
        let file = staged(&self.path.join(T::FOLDER), &json)?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        Ok(())
    }

    fn file<T: Record>(&self, key: &str) -> io::Result<PathBuf> {
        let salt = self.salt.as_ref().map_err(|why| io::Error::other(why.clone()))?;
        Ok(self.path.join(T::FOLDER).join(salt.fingerprint(key) + ".json"))
    }
}

/// `None` if there is no such file.
pub fn read<T: Record>(path: &Path) -> Option<Result<T, String>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let parse = |bytes: Vec<u8>| {
        let Version { format } = serde_json::from_slice(&bytes).map_err(|it| it.to_string())?;
        if format > T::FORMAT {
            return Err(format!("its format {format} needs a newer smoke"));
        }
        serde_json::from_slice(&bytes).map_err(|it| it.to_string())
    };
    let record = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
        bytes => bytes.map_err(|error| error.to_string()).and_then(parse),
    };
    Some(record.map_err(|why| format!("{}: {why}", path.display())))
}

fn staged(folder: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note {
        day: u32,
    }

    impl Record for Note {
        const FOLDER: &str = "notes";
        const FORMAT: u32 = 1;
    }

    #[test]
    fn a_record_outlives_the_run_and_a_newer_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        StateDir::open(folder.path()).store("vps", &Note { day: 3 }).unwrap();
        let state = StateDir::open(folder.path());
        assert_eq!(state.load("vps"), Some(Ok(Note { day: 3 })));
        assert_eq!(state.load::<Note>("other"), None);

        std::fs::write(state.file::<Note>("vps").unwrap(), r#"{"format":2}"#).unwrap();
        assert!(state.load::<Note>("vps").unwrap().unwrap_err().ends_with("needs a newer smoke"));
    }

    #[test]
    fn a_folder_that_cannot_be_made_fails_only_the_storing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let state = StateDir::open(&file.path().join("state"));
        assert_eq!(state.load::<Note>("vps"), None);
        assert!(state.store("vps", &Note { day: 3 }).is_err());
    }
}
