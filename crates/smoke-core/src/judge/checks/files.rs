//! Are the game's files whole, and did the mods and their libraries load?

use jiff::Timestamp;
use serde::Deserialize;

use super::skipped_mods::{self, skipped_mods};
use crate::gather::{DOWNLOAD_MARKER, Deployment, Facts, LogEntry};
use crate::judge::signatures::{DOWNLOAD, Mark, Meaning, Topic, worst};
use crate::judge::{Judged, Restart, Verdict};
use crate::reach::FailureKind;
use crate::text::{quote, text};

pub fn game_files(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let server = &deployment.server;
    let downloaded = downloaded_at(deployment);
    let (fonts, others): (Vec<_>, Vec<_>) = server.entries().partition(|it| language(it).is_some());
    if let Some(seen) = worst(facts, Topic::GameFiles, others.into_iter()) {
        let verdict = seen.verdict(facts);
        if seen.entry.at.is_none() || seen.entry.at >= downloaded {
            return Ok(verdict);
        }
        let cause =
            text!("the game was downloaded again after this: {cause}", cause = seen.cause());
        let fix = "Once nobody plays, restart the server, so that it reads the new files.";
        return Ok(Verdict::warn(cause, fix).evidence(verdict.evidence));
    }
    let fonts = fonts.into_iter().filter(|it| it.at.is_none() || it.at >= downloaded);
    if let Some(seen) = worst(facts, Topic::GameFiles, fonts)
        && let Some(language) = language(seen.entry).map(quote)
    {
        return Ok(Verdict::warn(
            text!(
                "a player's game is in {language}, and the server lacks that language's fonts",
                language
            ),
            text!(
                "Add the code for {language} to STEAM_KEEP_LANGUAGES in .env, then run: {download}",
                language,
                download = DOWNLOAD
            ),
        )
        .restart(Restart::DoesNotHelp)
        .evidence([seen.line]));
    }
    match deployment.files.get(DOWNLOAD_MARKER).ok_or("the download's marker was not read")? {
        Ok(_) => {
            server.log_is_whole()?;
            Ok(Verdict::pass("the game's download is marked complete, and the log shows no damage"))
        }
        Err(failure) if failure.kind == FailureKind::NotFound => Ok(Verdict::warn(
            "the game's download is not marked complete: the next start would wait for it",
            text!("Run: {download}", download = DOWNLOAD),
        )
        .restart(Restart::DoesNotHelp)
        .evidence(super::boot::latest_about_downloads(deployment).map(|entry| &entry.text))),
        Err(failure) => Err(failure.to_string().into()),
    }
}

fn downloaded_at(deployment: &Deployment) -> Option<Timestamp> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Marker {
        downloaded_at: String,
    }
    let marker: Marker = serde_json::from_str(deployment.file(DOWNLOAD_MARKER)?).ok()?;
    marker.downloaded_at.parse().ok()
}

/// The `pt-BR` of `Content/Fonts/SmallFont.pt-BR.xnb`, or the `Korean` of `Content/Fonts/Korean.xnb`.
fn language(entry: &LogEntry) -> Option<&str> {
    const SCRIPTS: [&str; 5] = ["Chinese", "Japanese", "Korean", "Russian", "Thai"];
    entry.lines().find_map(|line| {
        let (asset, _) = line.split_once("/Content/")?.1.split_once(".xnb")?;
        let code = asset.rsplit_once('.').map(|(_, code)| code).filter(|code| code.contains('-'));
        code.or(SCRIPTS.into_iter().find(|it| asset.starts_with("Fonts/") && asset.contains(it)))
    })
}

pub fn mods(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let server = &deployment.server;
    let seen = worst(facts, Topic::Mods, server.entries());
    if let Some(seen) = seen.filter(|it| it.signature.means == Meaning::Failure) {
        let images = [server].into_iter().chain(&deployment.sidecar).map(|it| &it.image);
        return Ok(seen.verdict(facts).evidence(images.map(|image| text!("image {image}", image))));
    }
    let skipped = skipped_mods::warning(&skipped_mods(server));
    if let Some(verdict) = skipped.or(seen.map(|seen| seen.verdict(facts))) {
        return Ok(verdict);
    }
    server.log_is_readable()?;
    // SMAPI lists what it skipped between these two.
    if [Mark::GameBegan, Mark::OwnModBegan].iter().any(|it| it.last(server.entries()).is_none()) {
        return Err("the log does not hold the lines of the boot that list the mods".into());
    }
    Ok(Verdict::pass("the boot's log shows no mod that failed to load"))
}
