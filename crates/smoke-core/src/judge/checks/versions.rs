//! Which build is this, and do its parts agree?

use super::skipped_mods::RENEW_SMAPI;
use crate::gather::{Container, Facts};
use crate::judge::signatures::PULL;
use crate::judge::{Judged, Verdict};
use crate::text::{Text, quote, text};

pub fn identity(facts: &Facts) -> Judged {
    let build = facts.build_id().ok_or("GET /status names no version")?;
    let commit = if build.starts_with("1.4.1_") { ", built from an unknown commit" } else { "" };
    let fake = if facts.is_fake() { " (a fake)" } else { "" };
    Ok(Verdict::pass(text!("JunimoServer {build}{commit}{fake}", build, commit, fake)))
}

pub fn agree(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let server = &deployment.server;
    if let Some(both) = deployment.sidecar.as_ref().and_then(|it| images_differ(server, it)) {
        return Ok(Verdict::warn(
            text!("the server's and sidecar's images differ: {both}", both),
            text!("Run: {pull}", pull = PULL),
        ));
    }
    // SMAPI is installed once into the game's volume, and an image update leaves it there.
    let (wanted, smapi) = (server.variable("SMAPI_VERSION"), smapi_by_the_log(server));
    if let Some(both) = differ(wanted, smapi) {
        return Ok(Verdict::warn(
            text!("the image's SMAPI and the one in the game's volume differ: {both}", both),
            RENEW_SMAPI,
        ));
    }
    let status = facts.status()?;
    let loaded = status.server_version.ok_or("the mod has not told its version")?;
    // A panel numbers its own image as it likes.
    let is_the_mods = |tag: &&str| server.image.contains("sdvd/") || tag.contains("-preview.");
    let numbered = server.tag().filter(is_the_mods).and_then(version_in);
    if let Some(both) = differ(numbered, version_in(&loaded).or(Some(&loaded))) {
        return Ok(Verdict::warn(
            text!("the image's tag and the mod that is loaded differ: {both}", both),
            "Remove any mount that lays an old JunimoServer mod over /data/Mods.",
        ));
    }
    if wanted.is_some() && smapi.is_none() {
        server.log_is_readable()?;
    }
    Ok(Verdict::pass(text!(
        "image {image}, mod {loaded}, game {game}, SMAPI {smapi}",
        image = &server.image,
        loaded,
        game = status.game_version.unwrap_or_default(),
        smapi = smapi.map_or("not seen in the log".into(), quote)
    )))
}

fn differ(ours: Option<&str>, theirs: Option<&str>) -> Option<Text> {
    let (ours, theirs) = ours.zip(theirs).filter(|(ours, theirs)| ours != theirs)?;
    Some(text!("{ours} and {theirs}", ours = quote(ours), theirs = quote(theirs)))
}

/// A panel's own build has tags and commits of its own, so only a version in its tag can be compared.
fn images_differ(server: &Container, sidecar: &Container) -> Option<Text> {
    let is_upstreams = |image: &str, name| image.split([':', '@']).any(|it| it.ends_with(name));
    if is_upstreams(&server.image, "sdvd/server")
        && is_upstreams(&sidecar.image, "sdvd/steam-service")
    {
        return differ(server.tag(), sidecar.tag())
            .or_else(|| differ(server.revision.as_deref(), sidecar.revision.as_deref()));
    }
    differ(server.tag().and_then(version_in), sidecar.tag().and_then(version_in))
        .filter(|_| sidecar.tag().is_some_and(|tag| tag.contains("-preview.")))
}

/// The `1.5.0-preview.140` of `1.5.0-preview.140-panel.1`.
fn version_in(tag: &str) -> Option<&str> {
    const PREVIEW: &str = "-preview.";
    let number = tag.find(PREVIEW).map_or(0, |at| at + PREVIEW.len());
    let version = tag[number..].find(['-', '+', '_']).map_or(tag, |end| &tag[..number + end]);
    (version.starts_with(char::is_numeric) && version.matches('.').count() >= 2).then_some(version)
}

fn smapi_by_the_log(server: &Container) -> Option<&str> {
    server.entries().rev().find_map(|entry| Some(entry.launch()?.0))
}
