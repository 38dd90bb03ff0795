//! The files of an observations folder: those built into the program, and a user's on top of them.

use crate::LedgerError;
use serde::{Deserialize, de::DeserializeOwned};
use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

pub const FORMAT: u32 = 1;
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// By their path inside the folder.
    files: BTreeMap<PathBuf, File>,
}

#[derive(Clone, Debug)]
struct File {
    shown_as: PathBuf,
    text: Cow<'static, str>,
}

impl Folder {
    pub fn embedded() -> Self {
        let file = |&(name, text): &(&str, &'static str)| {
            (name.into(), File { shown_as: name.into(), text: text.into() })
        };
        Self { files: EMBEDDED.iter().map(file).collect() }
    }

    /// A file in `over` takes the place of the built-in one of that name. A missing folder is an empty one.
    pub fn open(over: Option<&Path>) -> Result<Self, LedgerError> {
        let mut folder = Self::embedded();
        folder.files.extend(over.map(Self::read).transpose()?.unwrap_or_default().files);
        Ok(folder)
    }

    /// Only what is on disk.
    pub fn read(root: &Path) -> Result<Self, LedgerError> {
        let names =
            crate::layout::data_files(root).map_err(|error| LedgerError::at(root, error))?;
        let read = |name: PathBuf| {
            let shown_as = root.join(&name);
            let text = fs::read_to_string(&shown_as)
                .map_err(|error: io::Error| LedgerError::at(&shown_as, error))?;
            Ok((name, File { shown_as, text: text.into() }))
        };
        Ok(Self { files: names.into_iter().map(read).collect::<Result<_, _>>()? })
    }

    /// Each file at or under `place`, with the path to show for it.
    pub(crate) fn parse<T: DeserializeOwned>(
        &self,
        place: &str,
    ) -> Result<Vec<(&Path, T)>, LedgerError> {
        let files = self.files.iter().filter(|(name, _)| name.starts_with(place));
        files
            .map(|(_, File { shown_as, text })| match versioned(text) {
                Ok(content) => Ok((shown_as.as_path(), content)),
                Err(cause) => Err(LedgerError::at(shown_as, cause)),
            })
            .collect()
    }
}

/// The version is read first, since a newer format may differ in any other way.
pub(crate) fn versioned<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let Version { format } = toml::from_str(text).map_err(|error| error.to_string())?;
    if format != FORMAT {
        return Err(format!(
            "format {format} is not known to this build, which reads format {FORMAT}"
        ));
    }
    toml::from_str(text).map_err(|error| error.to_string())
}
