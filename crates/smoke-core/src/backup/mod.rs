//! `smoke backup`: copies a deployment's saves, mod data and settings into a verified zip.

mod command;
mod contents;
mod manifest;
mod origin;
mod pack;
mod retention;
mod set_apart;
mod shelf;
mod unpack;

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use junimo_save_file::Date;
use serde::Serialize;
use tempfile::NamedTempFile;
use tokio::time::Instant;

pub use command::{BackupArgs, main};
pub use unpack::Restorable;

use self::contents::Contents;
use self::manifest::{DAMAGED_SAVES, FORMAT, Manifest};
use self::origin::{Look, Origin};
use self::pack::Packer;
use self::set_apart::set_apart;
use self::shelf::Shelf;
use crate::gather::{BackupNote, Found};
use crate::reach::Budget;
use crate::reach::{Failure, Host};
use crate::state::StateDir;

/// Of copies that a save ran into.
const MAX_ATTEMPTS: u32 = 20;
/// After this, a save that has stood still for a whole copy is taken as it is.
const MAX_WAIT_FOR_SAVE: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(500);

/// Why no copy was stored.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the host did not send the saves: {0}")]
    Host(#[from] Failure),
    #[error("the backup's folder cannot be written to: {0}")]
    Disk(#[from] io::Error),
    #[error("{0}")]
    Refused(String),
    #[error("the server has no saves")]
    NoSaves,
    #[error("the saves kept changing, or Docker cut them short")]
    Changed,
}

pub struct Destination {
    pub folder: PathBuf,
    /// `--keep`. Without it nothing is deleted.
    pub keep: Option<NonZeroUsize>,
}

/// A stored copy. Its texts hold the target's own, unmasked.
#[derive(Debug, Serialize)]
pub struct Backup {
    pub file: PathBuf,
    pub deployment: String,
    /// If not, the file is kept apart, and `damage` says why.
    pub ok: bool,
    pub damage: Vec<String>,
    pub save: Option<String>,
    pub date: Option<Date>,
    /// Whether the game has saved since the copy before this one.
    pub is_new: bool,
    /// The older backups that `--keep` has deleted.
    pub removed: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Whether the game has saved since the last copy in `folder`, whole or damaged. It fetches no save.
pub async fn has_new_save(
    host: &Host,
    found: &Found,
    folder: &Path,
    budget: &Budget,
) -> Result<bool, Error> {
    let origin = Origin::open(&host.engine, found, budget).await?;
    let now = describe(&origin, found, &origin.look().await?);
    Ok(is_new(&shelf::history(folder), &now))
}

/// The part of a manifest that says which farm it is of, and of which save.
fn describe(origin: &Origin, found: &Found, look: &Look) -> Manifest {
    Manifest {
        format: FORMAT,
        host: origin.host.clone(),
        deployment: found.name.clone(),
        save: look.name.clone(),
        save_file: look.save,
        ..Manifest::default()
    }
}

fn is_new(history: &[shelf::Stored], now: &Manifest) -> bool {
    let last = history.iter().find(|it| it.manifest.is_of_same_farm(now));
    last.is_none_or(|last| last.manifest.save_file != now.save_file)
}

/// Backs up one deployment of an open host. A damaged copy is stored too: see [`Backup::ok`].
pub async fn back_up(
    host: &Host,
    found: &Found,
    to: &Destination,
    state: &StateDir,
    budget: &Budget,
) -> Result<Backup, Error> {
    let origin = Origin::open(&host.engine, found, budget).await?;
    let shelf = Shelf::lock(&to.folder, budget).await?;
    let (patience, mut attempts) = (Instant::now() + MAX_WAIT_FOR_SAVE, 0);
    let (file, manifest, mut backup) = loop {
        let look = origin.look().await?;
        if Instant::now() > patience || !origin.is_saving(&look).await? {
            attempts += 1;
            match attempt(&origin, found, &shelf, &look, budget).await {
                Err(Error::Changed) if attempts < MAX_ATTEMPTS => {}
                done => break done?,
            }
        }
        budget.pause(PAUSE).await?;
    };
    backup.file = shelf.store(file, &manifest.file, backup.ok)?;
    let Some(save) = manifest.save.as_ref().filter(|_| backup.ok) else { return Ok(backup) };

    let saved = manifest.save_file.and_then(|it| it.written);
    let note =
        BackupNote { file: backup.file.clone(), bytes: backup.file.metadata()?.len(), saved };
    if let Err(why) = state.store(save, &note) {
        backup.warnings.push(format!("the backup check will not know of this copy: {why}"));
    }
    if let Some(keep) = to.keep {
        let pruned = off_thread(move || shelf.prune(&manifest, keep, Contents::is_whole)).await?;
        (backup.removed, backup.warnings) =
            (pruned.removed, [backup.warnings, pruned.warnings].concat());
    }
    Ok(backup)
}

/// Copies and verifies. The file has no name yet.
async fn attempt(
    origin: &Origin<'_>,
    found: &Found,
    shelf: &Shelf,
    look: &Look,
    budget: &Budget,
) -> Result<(NamedTempFile, Manifest, Backup), Error> {
    let (history, made) = (shelf.history(), Timestamp::now());
    let manifest = Manifest {
        file: shelf.free_name(look.name.as_ref().unwrap_or(&found.name), made),
        number: history.first().map_or(1, |it| it.manifest.number.saturating_add(1)),
        made,
        ..describe(origin, found, look)
    };
    let mut file = shelf.new_file()?;
    let (packer, absent) = origin.copy(Packer::new(file.reopen()?)).await?;
    let left_out = packer.finish(&manifest)?;
    let (mut contents, active) = (read_back(&file).await?, contents::active_save(file.path()));

    let mut of_other_farms = Vec::new();
    if !contents.damaged.is_empty() && contents.farm(active.as_deref()).is_ok() {
        let mended = shelf.new_file()?;
        set_apart(file.reopen()?, mended.reopen()?, &contents.damaged)?;
        (of_other_farms, file) = (contents.damage, mended);
        contents = read_back(&file).await?;
    }
    let farm = contents.farm(active.as_deref());
    let mut damage = contents.damage.clone();
    if damage.is_empty() {
        damage.extend(farm.clone().err());
    }
    if !damage.is_empty() && origin.is_running() {
        // A file that is being written looks damaged, until it grows.
        budget.pause(2 * PAUSE).await?;
    }
    if origin.look().await? != *look {
        return Err(Error::Changed);
    }
    let absent = absent.iter().map(|path| format!("the server has no {path}"));
    let left_out = left_out.iter().map(|name| format!("left out, as no plain file: {name}"));
    let apart = of_other_farms.iter().map(|it| format!("{it}; the zip has it in {DAMAGED_SAVES}"));
    let backup = Backup {
        file: PathBuf::new(),
        deployment: found.name.clone(),
        ok: damage.is_empty(),
        damage,
        save: look.name.clone(),
        date: farm.ok().map(|(_, farm)| farm.date),
        is_new: is_new(&history, &manifest),
        removed: Vec::new(),
        warnings: absent.chain(left_out).chain(apart).collect(),
    };
    Ok((file, manifest, backup))
}

async fn read_back(file: &NamedTempFile) -> io::Result<Contents> {
    let path = file.path().to_owned();
    off_thread(move || Contents::read(&path)).await
}

/// Keeps the runtime free to move bytes and to notice Ctrl-C.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}
