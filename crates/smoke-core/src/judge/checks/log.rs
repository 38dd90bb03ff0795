//! Which errors in the log matter?

use crate::gather::{Facts, LogEntry, LogLevel, MAX_FRESH_SECONDS};
use crate::judge::errors::{Repeat, gist, group, is_an_error};
use crate::judge::signatures::{self, RESTART, Topic, identify, uncured, worst};
use crate::judge::{Judged, Restart, Verdict, span};
use crate::text::{Text, text};

const MIN_REPEATS: usize = 5;
/// Errors of different kinds are a flood once they have come for so long.
const MIXED_FLOOD_SECONDS: i64 = 10;
const RECENT_SECONDS: i64 = 3600;
const DAY_SECONDS: i64 = 24 * 3600;
const LOOK: &str = "The top frame names the part of the game, or the mod, that throws.";

pub fn error_loop(facts: &Facts) -> Judged {
    let server = &facts.deployment()?.server;
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for (entry, seen) in uncured(server.entries()) {
        if seen.is_some_and(|it| it.is_about(Topic::GameFiles) || it.is_harmless()) {
            continue;
        }
        if is_an_error(entry) || seen.is_some_and(|it| it.is_about(Topic::ErrorLoop)) {
            errors.push(entry);
        } else if entry.level == Some(LogLevel::Warn) {
            warnings.push(entry);
        }
    }
    let groups = group(errors.iter().copied());
    if let Some(known) = groups.iter().find_map(|it| stops_the_world(facts, it)) {
        return Ok(known);
    }
    let mixed = Repeat::of(errors).and_then(|all| all.flood(facts));
    let mixed = mixed.filter(|it| it.seconds() >= MIXED_FLOOD_SECONDS);
    let single = groups.iter().find_map(|it| it.flood(facts));
    let flood = single.map(|it| ("one error floods", it));
    if let Some((what, flood)) = flood.or(mixed.map(|it| ("errors flood", it))) {
        let fix = text!("{look} {restart}", look = LOOK, restart = RESTART);
        let cause = floods(facts, what, &flood);
        let verdict = Verdict::fail(cause, fix, Restart::HelpsButLosesTheDay);
        return Ok(verdict.evidence(flood.evidence()));
    }
    let repeating = groups.iter().filter(|it| it.count() >= MIN_REPEATS);
    let mut recent = repeating.filter(|it| it.seconds_since_last(facts) <= RECENT_SECONDS);
    if let Some(repeat) = recent.clone().find(|it| it.is_ongoing(facts)).or(recent.next()) {
        return Ok(repeats_itself(facts, repeat));
    }
    let mut warned = group(warnings.into_iter()).into_iter().filter_map(|it| it.flood(facts));
    if let Some(flood) = warned.find(|it| it.seconds() >= MIXED_FLOOD_SECONDS) {
        let fix =
            "Ask the players whether they notice anything, and read: `docker compose logs server`";
        let cause = floods(facts, "one warning floods", &flood);
        return Ok(Verdict::warn(cause, fix).evidence(flood.evidence()));
    }
    server.log_is_readable()?;
    Ok(Verdict::pass("no error repeats"))
}

/// A known error that goes on, or that fell into the night that still lasts.
fn stops_the_world(facts: &Facts, repeat: &Repeat) -> Option<Verdict> {
    let seen = identify(repeat.last()).filter(|it| it.is_about(Topic::ErrorLoop))?;
    let is_in_this_night = night_seconds(facts) >= Some(repeat.seconds_since_last(facts));
    let is_live = repeat.is_ongoing(facts) || is_in_this_night;
    is_live.then(|| seen.verdict(facts).evidence(repeat.evidence()))
}

/// How far back the present night may reach. The snapshot stands still while it lasts.
fn night_seconds(facts: &Facts) -> Option<i64> {
    let stale = facts.snapshot_age().filter(|seconds| *seconds > MAX_FRESH_SECONDS);
    let is_night = facts.status().ok()?.world.is_night_in_progress();
    stale.map(|seconds| seconds + MAX_FRESH_SECONDS).or(is_night.then_some(RECENT_SECONDS))
}

fn floods(facts: &Facts, what: &'static str, flood: &Repeat) -> Text {
    text!(
        "{what} the log, {rate} for at least {time}: {error}",
        what,
        rate = flood.rate(),
        time = span(flood.seconds_since_last(facts) + flood.seconds()),
        error = gist(flood.last())
    )
}

fn repeats_itself(facts: &Facts, repeat: &Repeat) -> Verdict {
    let ago = repeat.seconds_since_last(facts);
    let cause = text!(
        "one error repeats {rate}, from {first} to {last} ago: {error}",
        rate = repeat.rate(),
        first = span(ago + repeat.seconds()),
        last = span(ago),
        error = gist(repeat.last())
    );
    let fix = if repeat.is_ongoing(facts) {
        LOOK
    } else {
        "It has stopped for now. If it comes back, its top frame names the part of the game, or the mod, that throws."
    };
    Verdict::warn(cause, fix).evidence(repeat.evidence())
}

pub fn errors(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let server = &deployment.server;
    let containers = [server].into_iter().chain(&deployment.sidecar);
    let mut known = containers.filter_map(|it| worst(facts, Topic::LogErrors, it.entries()));
    let is_of_today = |entry: &LogEntry| entry.at.and_then(|at| facts.age(at)) < Some(DAY_SECONDS);
    let open = uncured(server.entries()).filter(|(entry, seen)| {
        let is_over = seen.is_some_and(|it| it.is_harmless() || it.has_lapsed(facts));
        is_an_error(entry) && is_of_today(entry) && !is_over
    });
    let groups = group(open.map(|(entry, _)| entry));
    let evidence = groups.iter().flat_map(Repeat::evidence);
    if let Some(seen) = known.next() {
        return Ok(seen.verdict(facts).evidence(evidence));
    }
    if let Some(most) = groups.first() {
        let cause = text!(
            "errors in the log of the last day: {count}, such as: {error}",
            count = groups.iter().map(Repeat::count).sum::<usize>(),
            error = gist(most.last())
        );
        let fix = "Read around them with: `docker compose logs server`";
        return Ok(Verdict::warn(cause, fix).evidence(evidence));
    }
    server.log_is_whole()?;
    let errors = server.entries().filter(|entry| is_an_error(entry));
    let (harmless, over): (Vec<_>, Vec<_>) = errors.partition(|it| signatures::is_noise(it));
    Ok(Verdict::pass(text!(
        "no error that counts in {count} entries (cured or old: {over}, known to be harmless: {harmless})",
        count = server.entries().map(LogEntry::count).sum::<usize>(),
        over = over.len(),
        harmless = harmless.len()
    )))
}
