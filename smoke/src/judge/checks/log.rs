//! Which errors in the log matter?

use crate::gather::{Container, Facts, NotChecked};
use crate::judge::errors::{self, Repeat, repeats};
use crate::judge::signatures::{
    self, CONTENT_FOLDER, DAMAGED_FILES, IN_THE_WORLD, MISSING_SDK, RESTART,
};
use crate::judge::{Judged, Restart, Verdict, span};

const REPEATING: usize = 5;
/// At least this many, and one a second.
const FLOOD: usize = 10;
/// Longer than the 7 s between two steps of the game's clock.
const ONGOING_SECONDS: i64 = 20;

pub(super) fn server_log(facts: &Facts) -> Result<&Container, NotChecked> {
    let server = &facts.deployment()?.server;
    if matches!(server.log.flaw, Some(crate::gather::Flaw::Unread(_))) {
        server.log_is_readable()?;
    }
    Ok(server)
}

pub fn error_loop(facts: &Facts) -> Judged {
    let about_files =
        DAMAGED_FILES.iter().chain(MISSING_SDK).map(|it| it.text).chain([CONTENT_FOLDER]);
    let mut repeats = repeats(server_log(facts)?);
    repeats.retain(|it| about_files.clone().all(|text| it.first.line_with(text).is_none()));
    let is_night = facts.status().is_ok_and(|status| status.world.is_night_in_progress());
    let is_ongoing = |it: &Repeat| it.seconds_since_last(facts) <= ONGOING_SECONDS;
    for repeat in repeats.iter().filter(|it| is_night || is_ongoing(it)) {
        if let Some(known) = signatures::matching(IN_THE_WORLD, [repeat.first].into_iter()) {
            return Ok(known.0.failure().evidence(repeat.evidence()));
        }
    }
    repeats.retain(|it| it.count >= REPEATING);
    let Some(repeat) = repeats.iter().find(|it| is_ongoing(it)).or(repeats.first()) else {
        return Ok(Verdict::pass("no error repeats"));
    };
    let (rate, ago) = (repeat.rate(), repeat.seconds_since_last(facts));
    let first = span(ago + repeat.seconds());
    let error = repeat.first.message();
    let look = "The top frame names the part of the game, or the mod, that throws";
    let is_flood = repeat.count >= FLOOD && repeat.count as i64 > repeat.seconds();
    let verdict = if is_flood && is_ongoing(repeat) {
        let cause = format!("one error floods the log, {rate} for at least {first}: {error}");
        Verdict::fail(cause, format!("{look}. {RESTART}"), Restart::HelpsButLosesTheDay)
    } else {
        let cause = format!("one error repeats {rate}, from {first} to {} ago: {error}", span(ago));
        let known = signatures::matching(IN_THE_WORLD, [repeat.first].into_iter());
        Verdict::warn(cause, known.map_or(format!("{look}."), |(known, _)| known.fix.into()))
    };
    Ok(verdict.evidence(repeat.evidence()))
}

pub fn errors(facts: &Facts) -> Judged {
    let server = server_log(facts)?;
    let repeats = repeats(server);
    if repeats.is_empty() {
        let (lines, noise) = (server.entries().count(), errors::errors(server).len());
        let seen = format!("no error in the last {lines} lines (known to be harmless: {noise})");
        return Ok(Verdict::pass(seen));
    }
    let count: usize = repeats.iter().map(|it| it.count).sum();
    Ok(Verdict::warn(
        format!("errors in the log since the last start: {count}"),
        "Read around them with: docker compose logs server",
    )
    .evidence(repeats.iter().flat_map(Repeat::evidence)))
}
