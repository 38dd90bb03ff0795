//! What `smoke backup` leaves in the state folder, so that a later run knows of its copy.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Deployment;
use crate::state::{Record, StateDir};

/// The last good backup of a save. It is stored under the save's name, which no alias of a host
/// and no renamed project changes.
#[derive(Debug, Serialize, Deserialize)]
pub struct BackupNote {
    pub file: PathBuf,
    pub bytes: u64,
    /// When the game wrote the save in it, by the host's clock.
    pub saved: Option<Timestamp>,
}

impl Record for BackupNote {
    const FOLDER: &str = "backups";
    const FORMAT: u32 = 1;
}

#[derive(Debug)]
pub enum OwnCopy {
    There { saved: Option<Timestamp> },
    Gone,
}

impl OwnCopy {
    pub fn of(deployment: &Deployment, state: &StateDir) -> Option<Self> {
        let BackupNote { file, bytes, saved } = state.load(&deployment.active_save()?)?.ok()?;
        let is_there = file.metadata().is_ok_and(|file| file.len() == bytes);
        Some(if is_there { Self::There { saved } } else { Self::Gone })
    }
}
