//! Does the game tick? A change of day blocks it too, and a restart would then lose the day.

use super::stuck::{MAX_CHANGE_OF_DAY, MAX_NIGHT};
use crate::gather::views::{Health, Lobby};
use crate::gather::{Facts, MAX_FRESH_SECONDS, NotChecked};
use crate::judge::signatures::RESTART;
use crate::judge::{Judged, Restart, Verdict, span};
use crate::text::{Text, text};

/// Upstream's own watchdog lets the game stall for this long.
const MAX_STALL: i64 = 30;
const WAIT: &str = "Wait a minute, then run smoke again.";
const NO_CACHE: &str =
    "Turn off caching for the API in the proxy before it, or use --target ssh://user@host.";

pub fn game_loop(facts: &Facts) -> Judged {
    let health = match facts.health() {
        Ok(health) => health,
        Err(NotChecked(why)) => return Ok(without_health(facts).evidence([why])),
    };
    let silence = health.last_tick_ms.map(|ms| (ms / 1000) as i64);
    if let Some(seconds) = silence.filter(|it| health.is_frozen || *it > MAX_FRESH_SECONDS) {
        return stalled(facts, &health, seconds);
    }
    if let Some(doubt) = health.doubt() {
        let cause = text!("the game was not seen to tick: /health says that {doubt}", doubt);
        return Ok(unseen(
            cause,
            "Run smoke again in a minute. If it lasts, read the server's log.",
        ));
    }
    if !facts.is_health_current() {
        let cause = "the game was not seen to tick: /health does not change, as if it were cached";
        return Ok(unseen(cause, NO_CACHE));
    }
    Ok(ticking(facts, health.tick_count))
}

/// There is no verdict.
fn unseen(cause: impl Into<Text>, fix: &'static str) -> Verdict {
    Verdict::warn(cause, fix).blocking()
}

/// Only `/health` can tell a freeze from a night.
fn without_health(facts: &Facts) -> Verdict {
    const FIX: &str = "Let /health through the proxy, or use --target ssh://user@host.";
    let Some(age) = facts.snapshot_age().filter(|age| *age > MAX_FRESH_SECONDS) else {
        return unseen("the game was not seen to tick: /health cannot be read", FIX);
    };
    let stood =
        text!("/health cannot be read, and the world has stood for {time}", time = span(age));
    if age < MAX_NIGHT {
        let cause = text!("{stood}: the game is frozen, or in a change of day", stood);
        return unseen(cause, FIX).restart(Restart::LosesData);
    }
    let cause = text!("{stood}: the game is frozen, or its night never ends", stood);
    Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay)
}

fn stalled(facts: &Facts, health: &Health, seconds: i64) -> Judged {
    let (world, time) = (facts.status()?.world, span(seconds));
    // The game is also unavailable at a festival, but then the snapshot says so.
    let is_closed = health.game_available == Some(false);
    let is_night = world.is_night_in_progress() || (is_closed && world.is_ready);
    if (is_night || is_closed) && seconds < MAX_CHANGE_OF_DAY {
        let what = if is_night { "the change of day" } else { "an event or the change of day" };
        let cause = text!("the game has been busy with {what} for {time}", what, time);
        return Ok(unseen(cause, WAIT).restart(Restart::LosesData));
    }
    let in_lobby = facts.read::<Lobby>("/auth").map_or(0, |lobby| lobby.pending_count);
    let in_lobby = (in_lobby > 0).then(|| {
        text!(
            "{in_lobby} in the password lobby; a night that starts then is known to hang",
            in_lobby
        )
    });
    let when = if is_night { " in the night's change of day" } else { "" };
    let cause = text!(
        "the game is frozen{when}: no tick for {time}, though its API still answers",
        when,
        time
    );
    let fix = if seconds < MAX_STALL {
        "A short stall can pass, so run smoke again in a minute. Only if the game is still frozen then, restart the server."
    } else {
        RESTART
    };
    let ms = health.last_tick_ms.unwrap_or_default();
    Ok(Verdict::fail(cause, fix, Restart::HelpsButLosesTheDay)
        .evidence([text!("GET /health: lastTickMs is {ms}", ms)])
        .evidence(in_lobby))
}

fn ticking(facts: &Facts, tick: u64) -> Verdict {
    let tick = Text::own(tick);
    let Some(age) = facts.status_age().filter(|age| *age > MAX_FRESH_SECONDS) else {
        return Verdict::pass(text!("the game is ticking (tick {tick})", tick));
    };
    if facts.is_snapshot_held_by_the_night() {
        return Verdict::pass(text!("the game is ticking (tick {tick}), in a change of day", tick));
    }
    let cause = text!("the game ticks, but the API's answers are {time} old", time = span(age));
    match facts.snapshot_age() {
        Some(MAX_NIGHT..) => Verdict::fail(
            text!("{cause}: a change of day never ended, or no snapshot can be taken", cause),
            RESTART,
            Restart::HelpsButLosesTheDay,
        ),
        Some(..=MAX_FRESH_SECONDS) => unseen(text!("{cause}, as if they were cached", cause), NO_CACHE),
        _ => unseen(
            cause,
            "A night may be starting, so run smoke again in a minute. If it lasts, look for an error about the snapshot in the server's log.",
        )
        .restart(Restart::LosesData),
    }
}
