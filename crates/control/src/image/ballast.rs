//! Makes `disk-full` real where that is harmless, so that `df` and other programs meet it too.

use runtime::{OWNERSHIP_MARKER, Process, switches::DiskFull};
use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

const MAX_DISK_BYTES: u64 = 256 << 20;

/// Fills each volume of ours that is a small tmpfs while the switch is on.
pub(crate) fn fill_small_disks(process: &Process) {
    let owned = process.files().mounts().filter(|(_, volume)| !volume.is_foreign());
    let ballasts: Vec<_> = owned
        .filter_map(|(_, volume)| {
            volume.folder().filter(|folder| is_small_tmpfs(folder) && is_whole_mount(folder))
        })
        .map(|folder| folder.join(format!("{OWNERSHIP_MARKER}.ballast")))
        .collect();
    let seam = move |fault: Option<&DiskFull>| {
        for ballast in &ballasts {
            // Filling ends in the error that is wanted.
            if fault.is_some() { fill(ballast) } else { fs::remove_file(ballast) }.ok();
        }
    };
    // A run that was killed may have left its ballast.
    seam(None);
    process.on_switch(seam);
}

/// A folder that is bound from the machine's own tmpfs shares its space with other programs.
fn is_whole_mount(folder: &Path) -> bool {
    let mounts = fs::read_to_string("/proc/self/mountinfo").unwrap_or_default();
    let root_and_place = ["/", &folder.to_string_lossy()];
    mounts.lines().any(|mount| mount.split(' ').skip(3).take(2).eq(root_and_place))
}

fn fill(ballast: &Path) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(ballast)?;
    io::copy(&mut io::repeat(0).take(MAX_DISK_BYTES), &mut file).map(drop)
}

#[cfg(target_os = "linux")]
fn is_small_tmpfs(folder: &Path) -> bool {
    use nix::sys::statfs::{TMPFS_MAGIC, statfs};
    statfs(folder).is_ok_and(|disk| {
        let bytes = disk.blocks().saturating_mul(disk.block_size() as u64);
        // A tmpfs without a limit has no blocks.
        disk.filesystem_type() == TMPFS_MAGIC && (1..=MAX_DISK_BYTES).contains(&bytes)
    })
}

#[cfg(not(target_os = "linux"))]
fn is_small_tmpfs(_: &Path) -> bool {
    false
}
