//! Are the game's files whole, and did the mods and their libraries load?

use super::log::server_log;
use crate::gather::{DOWNLOAD_MARKER, Facts};
use crate::judge::errors::errors;
use crate::judge::signatures::{
    self, CONTENT_FOLDER, DAMAGED_FILES, DOWNLOAD, MISSING_SDK, MOD_NOT_LOADED, PULL,
};
use crate::judge::{Judged, Restart, Verdict};
use crate::reach::FailureKind;

pub fn game_files(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let mut errors = errors(&deployment.server);
    errors.retain(|error| !signatures::is_noise(error));
    let (fonts, others): (Vec<_>, Vec<_>) =
        errors.into_iter().partition(|it| it.lines().any(has_font));
    for error in others.into_iter().rev() {
        if let Some((known, line)) = signatures::matching(DAMAGED_FILES, [error].into_iter()) {
            return Ok(known.failure().evidence(line.lines().take(3)));
        }
    }
    if let Some((known, line)) = signatures::matching(MISSING_SDK, deployment.server.entries()) {
        let verdict =
            if facts.lan { Verdict::warn(known.cause, known.fix) } else { known.failure() };
        return Ok(verdict.evidence([&line.text]));
    }
    let mut font_lines = fonts.iter().flat_map(|error| error.lines());
    if let Some((line, language)) = font_lines.find_map(|line| Some((line, language(line)?))) {
        return Ok(Verdict::warn(
            format!("a player's game is in {language}, and the server lacks that language's fonts"),
            format!(
                "Add the code for {language} to STEAM_KEEP_LANGUAGES in .env, then run: {DOWNLOAD}"
            ),
        )
        .restart(Restart::DoesNotHelp)
        .evidence([line]));
    }
    match deployment.files.get(DOWNLOAD_MARKER).ok_or("the download's marker was not read")? {
        Ok(_) => Ok(Verdict::pass("the game's download is marked complete")),
        Err(failure) if failure.kind == FailureKind::NotFound => Ok(Verdict::warn(
            "the game's download is not marked complete: the next start would wait for it",
            format!("Run: {DOWNLOAD}"),
        )
        .restart(Restart::DoesNotHelp)
        .evidence(super::boot::latest_about_downloads(deployment).map(|line| &line.text))),
        Err(failure) => Err(failure.to_string().into()),
    }
}

fn has_font(line: &String) -> bool {
    language(line).is_some()
}

/// The `pt-BR` of `Content/Fonts/SmallFont.pt-BR.xnb`, or the `Korean` of `Content/Fonts/Korean.xnb`.
fn language(line: &str) -> Option<&str> {
    let (asset, _) = line.split_once(CONTENT_FOLDER)?.1.split_once(".xnb")?;
    let code = asset.rsplit_once('.').map(|(_, code)| code).filter(|code| code.contains('-'));
    let scripts = ["Chinese", "Japanese", "Korean", "Russian", "Thai"];
    code.or(scripts.into_iter().find(|name| asset.starts_with("Fonts/") && asset.contains(name)))
}

pub fn mods(facts: &Facts) -> Judged {
    let errors = errors(server_log(facts)?);
    let with = |text| errors.iter().filter_map(move |it| Some((it, it.line_with(text)?)));
    let mut libraries = with("DllNotFoundException");
    if let Some((_, line)) = libraries.clone().find(|(it, _)| it.line_with("Galaxy").is_some()) {
        let deployment = facts.deployment()?;
        let sidecar = deployment.sidecar.as_ref().map_or("none", |sidecar| &sidecar.image);
        let cause = format!(
            "GOG Galaxy's library does not load, so there is no invite code: the server ({}) and the sidecar ({sidecar}) must be of one version",
            deployment.server.image
        );
        let fix = format!("Run: {PULL}, then: {DOWNLOAD}");
        let verdict = match facts.lan {
            true => Verdict::warn(cause, fix),
            false => Verdict::fail(cause, fix, Restart::DoesNotHelp),
        };
        return Ok(verdict.evidence([line]));
    }
    if let Some((_, line)) = libraries.next() {
        let library = line.split('\'').nth(1).unwrap_or("a library");
        return Ok(Verdict::warn(
            format!("the image lacks {library}, so the mods that need it fail"),
            format!("Leave the mods alone, and update the image: {PULL}"),
        )
        .restart(Restart::DoesNotHelp)
        .evidence([line]));
    }
    Ok(match MOD_NOT_LOADED.into_iter().flat_map(with).next() {
        None => Verdict::pass("the log shows no mod that failed to load"),
        Some((error, _)) => Verdict::warn(
            "a mod failed to load",
            "Update or remove the mod that the log names, then restart the server.",
        )
        .restart(Restart::DoesNotHelp)
        .evidence(error.lines()),
    })
}
