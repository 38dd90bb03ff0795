//! Is this my farm, and will it survive a restart?

use std::path::Path;

use crate::gather::{Facts, SAVES_FOLDER};
use crate::judge::Restart::LosesData;
use crate::judge::{Judged, Verdict, span};
use crate::reach::FailureKind;

pub(super) const COPY: &str =
    "docker compose cp server:/config/xdg/config/StardewValley ./saves-copy";

pub fn volume(facts: &Facts) -> Judged {
    let saves = Path::new(SAVES_FOLDER).join("Saves");
    let mounts = facts.deployment()?.server.mounts.iter();
    let over_saves = mounts.filter(|mount| saves.starts_with(&mount.destination));
    let fix = format!("Copy the saves out ({COPY}), then mount a named volume at {SAVES_FOLDER}.");
    let Some(mount) =
        over_saves.max_by_key(|it| it.destination.len()).filter(|it| it.kind != "tmpfs")
    else {
        let cause = "the saves are on no volume: the next update of the container deletes the farm";
        return Ok(Verdict::fail(cause, fix, LosesData));
    };
    let is_unnamed = |name: &str| name.len() == 64 && name.bytes().all(|it| it.is_ascii_hexdigit());
    Ok(match mount.volume.as_deref().filter(|name| !name.is_empty()) {
        Some(name) if is_unnamed(name) => Verdict::warn(
            "the saves are on an unnamed volume, which compose down leaves behind",
            fix,
        ),
        Some(name) => Verdict::pass(format!("the saves are on the volume {name}")),
        None => Verdict::pass("the saves are in a folder of the host"),
    })
}

pub fn active_save(facts: &Facts) -> Judged {
    let save =
        facts.deployment()?.saves.active.as_ref().ok_or("no pointer to a save could be read")?;
    let lost = |cause| {
        let fix = format!(
            "Copy the saves ({COPY}). Let the players sleep once, and see that SaveNameToLoad in junimohost.gameloader.json names a folder in Saves."
        );
        Ok(Verdict::fail(cause, fix, LosesData))
    };
    match save {
        Err(_) if facts.status()?.world.is_night_in_progress() => Err("a save is under way".into()),
        Err(failure) if failure.kind == FailureKind::NotFound => {
            lost("the save to load does not exist: the next start would make a new farm")
        }
        Err(failure) => Err(failure.to_string().into()),
        Ok(file) if file.bytes == 0 => lost("the save's file is empty"),
        Ok(file) => {
            let age = file.written.and_then(|at| facts.age(at)).map_or("some time".into(), span);
            Ok(Verdict::pass(format!("the next start loads a save that was written {age} ago")))
        }
    }
}
