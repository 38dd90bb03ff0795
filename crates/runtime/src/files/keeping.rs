//! How a volume spares what is stored: writes that wait in memory, and files that are set aside.

use super::volume::{Volume, replace};
use std::{fs, io, path::Path};

/// What a fake would have lost lies in this folder of the volume, under a number and its old path.
pub const SET_ASIDE: &str = "set-aside";

impl Volume {
    /// From now on a reset sets aside what it would undo on disk.
    pub fn treasure(&self) {
        self.memory.lock().treasured = true;
    }

    /// Writes stay in memory, and out of the folder, until [`Self::release`].
    pub fn hold(&self) {
        self.memory.lock().held = true;
    }

    /// The next write reaches the folder, and takes the held ones with it.
    pub fn release(&self) {
        self.memory.lock().held = false;
    }

    /// The folder's file is set aside before a write replaces or removes it.
    pub(super) fn spare(&self, path: &str) {
        self.memory.lock().spared.insert(path.to_owned());
    }

    /// Brings the folder up to what readers see.
    pub fn flush(&self) -> io::Result<()> {
        let Some(folder) = self.own_folder() else { return Ok(()) };
        let mut memory = self.memory.lock();
        let mut shelf = None;
        // From the last path on, a save reaches the disk before the pointer to it.
        while let Some((path, content)) = memory.overlay.last_key_value() {
            let file = folder.join(path);
            let is_spared = memory.spared.contains(path) && file.is_file();
            if is_spared && fs::read(&file).ok().as_deref() != content.as_deref() {
                let kept = shelf.get_or_insert_with(|| free_shelf(folder)).join(path);
                fs::create_dir_all(kept.parent().unwrap_or(folder))?;
                fs::copy(&file, &kept)?;
                fs::File::open(kept)?.sync_all()?;
            }
            match content {
                Some(content) => replace(&file, content)?,
                None if file.exists() => {
                    fs::remove_file(&file)?;
                    if is_spared && let Some(emptied) = file.parent() {
                        fs::remove_dir(emptied).ok();
                    }
                }
                None => {}
            }
            if let Some((path, _)) = memory.overlay.pop_last() {
                memory.spared.remove(&path);
                if let Some((_, on_disk)) = memory.modified.get_mut(&path) {
                    *on_disk = self.modified_on_disk(&path);
                }
            }
        }
        Ok(())
    }
}

fn free_shelf(folder: &Path) -> std::path::PathBuf {
    let mut shelves = (1_u64..).map(|number| folder.join(SET_ASIDE).join(number.to_string()));
    shelves.find(|shelf| !shelf.exists()).expect("the shelves are finite")
}
