//! Will the saves outlive the container, and can the game write them?

use crate::gather::{Deployment, Facts, Mount, SAVES_FOLDER};
use crate::judge::Restart::LosesData;
use crate::judge::{Judged, Verdict};
use crate::text::{Text, quote, text};

/// It makes a new file each time, so it is safe to paste twice.
pub(super) const BACKUP: &str = "`smoke backup`";

fn saves_mount(deployment: &Deployment) -> Option<&Mount> {
    deployment.server.mount_over(&format!("{}/Saves", deployment.layout.saves_folder))
}

pub(super) fn is_read_only(deployment: &Deployment) -> bool {
    saves_mount(deployment).is_some_and(|mount| !mount.is_writable)
}

pub fn volume(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let folder = &deployment.layout.saves_folder;
    let folder: Text = if folder == SAVES_FOLDER { SAVES_FOLDER.into() } else { quote(folder) };
    let fix = text!(
        "Take a backup ({backup}). Then mount a named volume at {folder}, and restore the backup into it.",
        backup = BACKUP,
        folder
    );
    let mount = saves_mount(deployment).filter(|it| it.kind != "tmpfs");
    if deployment.layout.is_guessed && !mount.is_some_and(Mount::is_chosen) {
        return Err("it is not known where this image keeps its saves".into());
    }
    let Some(mount) = mount else {
        let cause = "the saves are on no volume: the next update of the container deletes the farm";
        return Ok(Verdict::fail(cause, fix, LosesData));
    };
    if !mount.is_writable {
        let cause = "the saves are mounted read-only: no night can be saved";
        let fix = text!(
            "Have the players stop, and take a backup ({backup}). Then remove :ro or read_only from the saves' mount, and run `docker compose up -d`. The farm goes back to its last save.",
            backup = BACKUP
        );
        return Ok(Verdict::fail(cause, fix, LosesData));
    }
    Ok(match mount.volume.as_ref().filter(|name| !name.is_empty()) {
        Some(_) if !mount.is_chosen() => Verdict::warn(
            "the saves are on an unnamed volume, which compose down leaves behind",
            fix,
        ),
        Some(name) => Verdict::pass(text!("the saves are on the volume {name}", name)),
        None => Verdict::pass("the saves are in a folder of the host"),
    })
}
