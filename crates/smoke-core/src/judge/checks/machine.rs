//! The host under the containers.

use crate::gather::Facts;
use crate::judge::signatures::NO_SPACE;
use crate::judge::{Judged, Restart, Verdict, span};
use crate::text::{Text, text};

/// A large farm's save and the copy that the game keeps of the one before.
const ROOM_FOR_A_SAVE_MIB: u64 = 64;
const COMFORTABLE_MIB: u64 = 1024;
const SKEW_LIMIT_SECONDS: i64 = 60;

pub fn disk_space(facts: &Facts) -> Judged {
    const FIX: &str = "Free some space on the host before the players sleep. Old images go with: `docker image prune`";
    let deployment = facts.deployment()?;
    let saved = deployment.saves.active.iter().flatten().find_map(|save| save.written);
    // A later save has made up for it.
    let refused_write = (deployment.server.last_entry_with(NO_SPACE))
        .filter(|entry| entry.at.is_none() || entry.at >= saved)
        .map(|entry| &entry.text);
    let full = |cause: Text| Verdict::fail(cause, FIX, Restart::LosesData).evidence(refused_write);
    let free = match (&deployment.disk, refused_write) {
        (Some(Ok(disk)), _) => disk.free_kib / 1024,
        (_, Some(_)) => return Ok(full("the disk is full".into())),
        (Some(Err(failure)), _) => return Err(failure.to_string().into()),
        (None, _) => return Err("the server is not running".into()),
    };
    Ok(if free < ROOM_FOR_A_SAVE_MIB {
        full(text!("the disk is full ({free} MiB free): the next save will fail", free))
    } else if refused_write.is_some() {
        let cause = text!("the disk was full since the last start; {free} MiB are free now", free);
        Verdict::warn(cause, "Let the players sleep once, so that the farm is saved.")
            .evidence(refused_write)
    } else if free < COMFORTABLE_MIB {
        Verdict::warn(text!("only {free} MiB are free on the disk of the saves", free), FIX)
    } else {
        Verdict::pass(text!("{free} GiB free for saves", free = free / 1024))
    })
}

pub fn clock_skew(facts: &Facts) -> Judged {
    let skew = match facts.machine.as_ref().and_then(|machine| machine.skew) {
        Some(skew) => skew,
        None => {
            if !facts.is_health_current() {
                return Err("the server gives no current time".into());
            }
            let theirs = facts.health()?.timestamp.and_then(|time| time.parse().ok());
            let theirs: jiff::Timestamp = theirs.ok_or("the server gives no time")?;
            let asked_after = facts.exchange("/health")?.started_ms / 1000;
            theirs.duration_since(facts.started).as_secs() - asked_after as i64
        }
    };
    if skew.abs() <= SKEW_LIMIT_SECONDS {
        return Ok(Verdict::pass("the host's clock agrees with this machine's"));
    }
    let way = if skew > 0 { "ahead of" } else { "behind" };
    Ok(Verdict::warn(
        text!(
            "the host's clock is {time} {way} this machine's, which can break logins",
            way,
            time = span(skew.abs())
        ),
        "On whichever is wrong, run: `sudo timedatectl set-ntp true`",
    ))
}
