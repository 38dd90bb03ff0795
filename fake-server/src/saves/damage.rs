//! The seam of `save-file`: real harm to a fake's own files, which a kept copy undoes.

use super::Saves;
use crate::SAVES_DIR;
use bytes::Bytes;
use junimo_save_file::Slot;
use runtime::OWNERSHIP_MARKER;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, io};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DamageKind {
    Cut,
    ZeroFilled,
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    pub kind: DamageKind,
    /// Leaves the game nothing to fall back on.
    pub old_too: bool,
}

/// It lies in the volume, so that a later run mends what a killed one left.
#[derive(Serialize, Deserialize)]
struct Undo {
    format: u32,
    kind: DamageKind,
    /// By path.
    whole: BTreeMap<String, String>,
}

fn undo_path() -> String {
    format!("{SAVES_DIR}/{OWNERSHIP_MARKER}.undamaged")
}

impl DamageKind {
    fn done_to(self, whole: &str) -> Option<Bytes> {
        let mut content = whole.as_bytes()[..whole.len() / 2].to_vec();
        match self {
            Self::Cut => {}
            Self::ZeroFilled => content.resize(whole.len(), 0),
            Self::Missing => return None,
        }
        Some(content.into())
    }
}

impl Saves {
    /// Call [`Self::mend`] first.
    pub fn damage(&self, name: &str, Damage { kind, old_too }: Damage) -> io::Result<()> {
        let folder = self.home(name);
        let slots = [Slot::Main].into_iter().chain(old_too.then_some(Slot::Old));
        let whole = slots.filter_map(|slot| {
            let path = folder.save_path(slot);
            let text = String::from_utf8(folder.own_file(&path)?.into()).ok()?;
            Some((path, text))
        });
        let undo = Undo { format: 1, kind, whole: whole.collect() };
        self.files.write(&undo_path(), serde_json::to_vec(&undo)?)?;
        for (path, whole) in &undo.whole {
            match kind.done_to(whole) {
                Some(content) => self.files.write(path, content)?,
                None => self.files.remove(path)?,
            }
        }
        Ok(())
    }

    /// A file that somebody has replaced meanwhile stays.
    pub fn mend(&self) -> io::Result<()> {
        let Ok(undo) = self.files.read(&undo_path()) else { return Ok(()) };
        let Undo { kind, whole, .. } = serde_json::from_slice(&undo)?;
        for (path, whole) in whole {
            if self.files.read(&path).ok() == kind.done_to(&whole) {
                self.files.write(&path, whole)?;
            }
        }
        self.files.remove(&undo_path())
    }
}
