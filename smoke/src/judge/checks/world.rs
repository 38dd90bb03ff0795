//! Is the world moving?

use crate::gather::Facts;
use crate::gather::views::{Diagnostics, Lobby, World};
use crate::judge::{Judged, Restart, Verdict, span};

const RESTART: &str = "Run: docker compose restart server";
/// Saving holds the game thread. Upstream's own watchdog allows it this long.
const SAVE_MS: u64 = 30_000;
/// The game's clock steps every 7 s, so two steps fit in this.
const TWO_STEPS: u64 = 15;
const LONG_NIGHT: u64 = 30;
/// The server's own `/newgame` gives a night this long.
const ENDLESS_NIGHT: u64 = 120;
/// Outside these hours an empty farm runs on, so that the day can end.
const PAUSED_HOURS: std::ops::RangeInclusive<u32> = 600..=2500;

pub fn game_loop(facts: &Facts) -> Judged {
    let (health, world) = (facts.health()?, facts.status()?.world);
    if !health.is_frozen {
        return Ok(Verdict::pass(format!("the game is ticking (tick {})", health.tick_count)));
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

/// For how many seconds, up to the latest sample, `holds` has been true.
fn seconds_while(facts: &Facts, holds: impl Fn(&World) -> bool) -> u64 {
    let samples = facts.status_samples();
    let mut run = samples.iter().rev().take_while(|(_, status)| holds(&status.world));
    let latest = run.next().map_or(0, |(second, _)| *second);
    run.last().map_or(0, |(second, _)| latest - second)
}

pub fn progress(facts: &Facts) -> Judged {
    let world = facts.status()?.world;
    let (moment, players) = (world.moment(), world.player_count);
    if world.is_night_in_progress() {
        return Ok(night(seconds_while(facts, World::is_night_in_progress)));
    }
    if let Some(festival) = world.date.festival() {
        return Ok(Verdict::pass(format!("{moment}: the day of {festival}, {players} online")));
    }
    if players == 0 {
        return Ok(empty(facts, &world));
    }
    let checks = facts.read::<Diagnostics>("/diagnostics/state").unwrap_or_default().net_ready;
    if let Some(check) = checks.iter().find(|it| (1..it.number_required).contains(&it.number_ready))
    {
        let (id, ready, required) = (&check.id, check.number_ready, check.number_required);
        let seen =
            format!("{moment}: waiting for players at \"{id}\", {ready} of {required} ready");
        return Ok(Verdict::pass(seen));
    }
    let still = seconds_while(facts, |it| !it.is_paused && it.moment() == moment);
    Ok(if world.is_paused {
        Verdict::pass(format!("{moment}: paused by the {players} online"))
    } else if still >= TWO_STEPS {
        Verdict::warn(
            format!("the game ticks, but its clock has stood at {moment} for {still} s"),
            "Ask the players whether a cutscene is playing. If none is, the day is stuck.",
        )
        .restart(Restart::HelpsButLosesTheDay)
    } else {
        Verdict::pass(format!("{moment}: not paused, {players} online"))
    })
}

fn night(seconds: u64) -> Verdict {
    let cause = format!("the game ticks, but the night has lasted {seconds} s");
    match seconds {
        ..LONG_NIGHT => Verdict::pass("a night is in progress; --watch shows whether it ends"),
        LONG_NIGHT..ENDLESS_NIGHT => {
            Verdict::warn(cause, "A player may still be reading the day's summary. Ask them.")
                .restart(Restart::LosesData)
        }
        _ => Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay),
    }
}

fn empty(facts: &Facts, world: &World) -> Verdict {
    let moment = world.moment();
    if world.is_paused {
        return Verdict::pass(format!("{moment}: paused, because nobody is online"));
    }
    if !PAUSED_HOURS.contains(&world.time_of_day) {
        return Verdict::pass(format!("{moment}: nobody is online, and the day is running out"));
    }
    let running = |it: &World| it.player_count == 0 && !it.is_paused;
    let seconds = seconds_while(facts, running);
    if seconds >= TWO_STEPS && seconds_while(facts, |it| it.moment() == moment) < TWO_STEPS {
        let cause = format!("the empty farm is using up its days: it ran for {seconds} s");
        return Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay).evidence([moment]);
    }
    Verdict::warn(
        format!("{moment}: nobody is online, yet the farm is not paused"),
        "Somebody may just have left. See whether the clock runs with: smoke run --watch 15s",
    )
}
