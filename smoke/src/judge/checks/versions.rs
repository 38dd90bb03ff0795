//! Which build is this, and do its parts agree?

use crate::gather::Facts;
use crate::judge::signatures::PULL;
use crate::judge::{Judged, Verdict};

pub fn identity(facts: &Facts) -> Judged {
    let build = facts.build_id().ok_or("GET /status names no version")?;
    let commit = if build.starts_with("1.4.1_") { ", built from an unknown commit" } else { "" };
    let fake = if facts.is_fake() { " (a fake)" } else { "" };
    Ok(Verdict::pass(format!("JunimoServer {build}{commit}{fake}")))
}

pub fn agree(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let (server, sidecar) = (&deployment.server, deployment.sidecar.as_ref());
    let differ = |ours: Option<&str>, theirs: Option<&str>| {
        ours.zip(theirs).filter(|(a, b)| a != b).map(|(a, b)| format!("{a} and {b}"))
    };
    let of_sidecar = differ(server.tag(), sidecar.and_then(|it| it.tag())).or_else(|| {
        differ(server.revision.as_deref(), sidecar.and_then(|it| it.revision.as_deref()))
    });
    if let Some(both) = of_sidecar {
        return Ok(Verdict::warn(
            format!("the server's and sidecar's images differ: {both}"),
            format!("Run: {PULL}"),
        ));
    }
    let status = facts.status()?;
    let loaded = status.server_version.ok_or("the mod has not told its version")?;
    let numbered =
        server.tag().filter(|tag| tag.starts_with(char::is_numeric) && tag.contains('.'));
    if let Some(both) = differ(numbered, Some(&loaded)) {
        return Ok(Verdict::warn(
            format!("the image's tag and the mod that is loaded differ: {both}"),
            "Remove any mount that lays an old JunimoServer mod over /data/Mods.",
        ));
    }
    // SMAPI is installed once into the game's volume, and an image update leaves it there.
    let banner = server.entries().find_map(|line| line.message().strip_prefix("SMAPI "));
    let smapi = banner.and_then(|it| it.split_once(" with Stardew Valley")).map(|(it, _)| it);
    if let Some(both) = differ(server.variable("SMAPI_VERSION"), smapi) {
        return Ok(Verdict::warn(
            format!("the image's SMAPI and the one in the game's volume differ: {both}"),
            "Delete /data/game/StardewModdingAPI in the container and restart, to install it anew.",
        ));
    }
    let game = status.game_version.unwrap_or_default();
    Ok(Verdict::pass(format!("image {}, mod {loaded}, game {game}", server.image)))
}
