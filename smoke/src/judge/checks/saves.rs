//! Is this my farm, and will it survive a restart?

use std::path::Path;

use crate::gather::{Facts, SAVES_FOLDER};
use crate::judge::Restart::{DoesNotHelp, LosesData};
use crate::judge::{Judged, Verdict, span};
use crate::reach::FailureKind;

pub(super) const COPY: &str =
    "docker compose cp server:/config/xdg/config/StardewValley ./saves-copy";

pub fn same_farm(facts: &Facts) -> Judged {
    let now = facts.farm.as_ref().ok_or("the farm cannot be told just now, as during a night")?;
    let before = match facts.baseline.as_ref().ok_or("there is no earlier good run to compare")? {
        Ok(before) => before,
        Err(why) => {
            let fix = "If this is the right farm, run once with --new-baseline.";
            return Ok(Verdict::warn("the earlier run cannot be read", fix).evidence([why]));
        }
    };
    let gone = before.farmhands.iter().filter(|id| !now.farmhands.contains(id)).count();
    let is_other_save = before.save.as_ref().zip(now.save.as_ref()).is_some_and(|(a, b)| a != b);
    let cause = if before.farm != now.farm || is_other_save {
        "another farm is loaded than in the last good run".to_owned()
    } else if now.date.order() < before.date.order() {
        "the farm's date has gone back".to_owned()
    } else if gone > 0 {
        format!("farmhands gone since the last good run: {gone}")
    } else if let reverted @ 1.. = before.cabins_no_longer_placed(now) {
        let cause = format!("cabins that no longer stand where they did: {reverted}");
        let fix =
            "Unless their owners moved them, a restart has reset them: they can use !cabin again.";
        return Ok(Verdict::warn(cause, fix).restart(DoesNotHelp));
    } else {
        return Ok(Verdict::pass(format!("the same farm and farmhands as on {}", before.date)));
    };
    let fix = format!(
        "Copy the saves before anybody sleeps ({COPY}), then restore yours. If this was meant, run once with --new-baseline."
    );
    let line = |when, farm: &crate::gather::FarmMark| {
        format!("{when}: {}; farmhands: {}", farm.date, farm.farmhands.len())
    };
    Ok(Verdict::fail(cause, fix, DoesNotHelp).evidence([line("then", before), line("now", now)]))
}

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
