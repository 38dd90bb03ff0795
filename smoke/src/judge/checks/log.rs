//! Are the game's files whole, and which errors in the log matter?

use std::collections::BTreeMap;

use crate::gather::{DOWNLOAD_MARKER, Facts};
use crate::judge::signatures::{self, DAMAGED_FILES, DOWNLOAD};
use crate::judge::{Judged, Restart, Verdict};
use crate::reach::FailureKind;

pub fn game_files(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    if let Some(known) = signatures::find(DAMAGED_FILES, deployment.server.lines()) {
        return Ok(known);
    }
    match deployment.files.get(DOWNLOAD_MARKER).ok_or("the download's marker was not read")? {
        Ok(_) => Ok(Verdict::pass("the game's download is marked complete")),
        Err(failure) if failure.kind == FailureKind::NotFound => Ok(Verdict::warn(
            "the game's download is not marked complete: the next start would wait for it",
            format!("Run: {DOWNLOAD}"),
        )
        .restart(Restart::DoesNotHelp)),
        Err(failure) => Err(failure.to_string().into()),
    }
}

pub fn errors(facts: &Facts) -> Judged {
    let server = &facts.deployment()?.server;
    server.log.as_ref().ok_or("the log could not be read")?;
    let (noise, errors): (Vec<_>, Vec<_>) =
        server.lines().filter(|line| line.is_error()).partition(|line| signatures::is_noise(line));
    if errors.is_empty() {
        let (lines, noise) = (server.lines().count(), noise.len());
        let seen = format!("no error in the last {lines} lines (known to be harmless: {noise})");
        return Ok(Verdict::pass(seen));
    }
    let mut groups = BTreeMap::new();
    for line in &errors {
        groups.entry(line.message()).or_insert((0, &line.text)).0 += 1;
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    Ok(Verdict::warn(
        format!("errors in the log since the last start: {}", errors.len()),
        "Read around them with: docker compose logs server",
    )
    .evidence(groups.iter().map(|(count, first)| format!("{count} × {first}"))))
}
