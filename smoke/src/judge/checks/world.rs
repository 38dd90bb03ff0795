//! Is the world moving?

use super::stuck;
use crate::gather::Facts;
use crate::gather::views::{Diagnostics, Lobby, World};
use crate::judge::signatures::RESTART;
use crate::judge::{Judged, Restart, Verdict, span};

/// Saving holds the game thread. Upstream's own watchdog allows it this long.
const SAVE_MS: u64 = 30_000;
/// The game's clock steps every 7 s, so a step cannot be missed in this.
const TWO_STEPS: i64 = 14;
/// No cutscene holds the clock of a shared farm for this long.
const STANDSTILL: i64 = 120;
const PASS_OUT_TIME: u32 = 2600;

pub fn game_loop(facts: &Facts) -> Judged {
    let (health, world) = (facts.health()?, facts.status()?.world);
    if !health.is_frozen {
        return Ok(ticking(facts, health.tick_count));
    }
    let stalled_ms = health.last_tick_ms.unwrap_or_default();
    let time = span((stalled_ms / 1000) as i64);
    if world.is_night_in_progress() && stalled_ms < SAVE_MS {
        let cause = format!("the game has been busy with the night's save for {time}");
        let verdict = Verdict::warn(cause, "Wait a minute, then run smoke again.");
        return Ok(verdict.restart(Restart::LosesData).blocking());
    }
    let in_lobby = facts.read::<Lobby>("/auth").map_or(0, |lobby| lobby.pending_count);
    let in_lobby = (in_lobby > 0).then(|| {
        format!("{in_lobby} in the password lobby; a night that starts then is known to hang")
    });
    let cause = format!("the game is frozen: no tick for {time}, though its API still answers");
    Ok(Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay)
        .evidence([format!("GET /health: isFrozen is true, lastTickMs is {stalled_ms}")])
        .evidence(in_lobby))
}

fn ticking(facts: &Facts, tick: u64) -> Verdict {
    let answer = facts.exchange("/status").ok().and_then(|exchange| exchange.answer());
    let age_ms = answer.and_then(|it| it.header("x-snapshot-age-ms")?.parse::<u64>().ok());
    match age_ms {
        Some(ms @ SAVE_MS..) => Verdict::warn(
            format!("the game ticks, but the API's answers are {} old", span((ms / 1000) as i64)),
            "Look for an error about the snapshot in: docker compose logs server",
        ),
        Some(ms) => {
            Verdict::pass(format!("the game is ticking (tick {tick}, snapshot {ms} ms old)"))
        }
        None => Verdict::pass(format!("the game is ticking (tick {tick})")),
    }
}

pub fn progress(facts: &Facts) -> Judged {
    let world = facts.status()?.world;
    let state = facts.read::<Diagnostics>("/diagnostics/state").unwrap_or_default();
    let (moment, players) = (world.moment(), world.player_count());
    if world.is_night_in_progress() {
        return Ok(stuck::night(facts, &world, &state));
    }
    if !world.is_ready {
        return Ok(stuck::scene(facts, &world, &state));
    }
    if let Some(check) = state.unfinished_check() {
        let seen = format!("{moment}: the server is fine, and waits for a player at {check}");
        let fix = "Ask who is not ready: a menu, often a mod's, may be keeping them out of bed.";
        return Ok(match world.time_of_day {
            PASS_OUT_TIME.. => Verdict::warn(seen, fix).restart(Restart::LosesData),
            _ => Verdict::pass(seen),
        });
    }
    Ok(match world.date.festival() {
        Some(festival) => {
            Verdict::pass(format!("{moment}: the day of {festival}, {players} online"))
        }
        None if players == 0 => empty(facts, &world),
        None if world.is_paused => {
            Verdict::pass(format!("{moment}: paused by the {players} online"))
        }
        None => playing(facts, &world, &state),
    })
}

fn playing(facts: &Facts, world: &World, state: &Diagnostics) -> Verdict {
    let (moment, players) = (world.moment(), world.player_count());
    let still = facts.watched_while(|it| !it.is_paused && it.moment() == moment);
    let stood = format!("the game ticks, but its clock has stood at {moment} for {}", span(still));
    let fail = |cause| Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay);
    match (state.menu(), still) {
        (Some(menu), TWO_STEPS..) => fail(format!("{stood}: the host is stuck in a {menu}")),
        (None, STANDSTILL..) => fail(stood),
        (None, TWO_STEPS..) => Verdict::warn(
            stood,
            "Ask the players whether a cutscene is playing. If none is, the day is stuck, and the server's log may say why.",
        )
        .restart(Restart::HelpsButLosesTheDay),
        (Some(menu), _) if facts.watched_while(|_| true) < TWO_STEPS => Verdict::warn(
            format!("{moment}: the host has a {menu} open, which may hold the clock"),
            "See whether the clock runs with: smoke run --watch 15s",
        ),
        _ => Verdict::pass(format!("{moment}: not paused, {players} online")),
    }
}

fn empty(facts: &Facts, world: &World) -> Verdict {
    let moment = world.moment();
    if world.is_paused {
        return Verdict::pass(format!("{moment}: paused, because nobody is online"));
    }
    if !world.should_be_paused() {
        return Verdict::pass(format!("{moment}: nobody is online, and the day is running out"));
    }
    if facts.watched_while(|it| it.moment() == moment) >= TWO_STEPS {
        return Verdict::pass(format!("{moment}: nobody is online, and the clock stands still"));
    }
    let seconds = facts.lasted(|it| it.player_count() == 0 && !it.is_paused);
    if seconds < TWO_STEPS {
        return Verdict::warn(
            format!("{moment}: nobody is online, yet the farm is not paused"),
            "Somebody may just have left. See whether the clock runs with: smoke run --watch 15s",
        );
    }
    let first = facts.status_samples().first().map(|(_, status)| status.world.moment());
    let drift = first.filter(|first| *first != moment).map(|first| {
        format!(
            "in {}, the clock went from {first} to {moment}",
            span(facts.watched_while(|_| true))
        )
    });
    let server = facts.deployment.as_ref().map(|deployment| &deployment.server);
    let reason = server.and_then(|server| server.last_entry_with("Auto-pause"));
    let cause =
        format!("the empty farm is using up its days: it has not paused for {}", span(seconds));
    Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay)
        .evidence([drift.unwrap_or(moment)])
        .evidence(reason.map(|line| &line.text))
}
