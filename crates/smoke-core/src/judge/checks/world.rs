//! Is the world moving?

use super::{stuck, waiting::waiting};
use crate::gather::views::{Diagnostics, PASS_OUT_TIME, World};
use crate::gather::{Facts, TWO_STEPS};
use crate::judge::signatures::RESTART;
use crate::judge::{Judged, Restart, Status, Verdict, span};
use crate::text::text;

/// No cutscene holds the clock of a shared farm for this long.
const STANDSTILL: i64 = 120;

pub fn progress(facts: &Facts) -> Judged {
    facts.require(
        "/status",
        &["playerCount", "isReady", "isPaused", "timeOfDay", "day", "season"],
    )?;
    let world = facts.status()?.world;
    // A night or a scene is judged by its length. The diagnostics only add why, if they can.
    let state = facts.read::<Diagnostics>("/diagnostics/state").unwrap_or_default();
    if world.is_night_in_progress() || facts.is_snapshot_held_by_the_night() {
        return Ok(stuck::night(facts, &world, &state));
    }
    if !world.is_ready {
        return Ok(stuck::scene(facts, &world, &state));
    }
    let is_bedtime = world.is_played() && world.time_of_day >= PASS_OUT_TIME;
    if let Some(check) = state.unfinished_check().or(state.sleep_check().filter(|_| is_bedtime)) {
        return Ok(waiting(facts, &world, check));
    }
    let (moment, players) = (world.moment(), world.player_count());
    if players == 0 {
        return Ok(empty(facts, &world));
    }
    let verdict = if world.is_paused {
        Verdict::pass(text!("{moment}: paused by the {players} online", moment, players))
    } else {
        playing(facts, &world, &state)
    };
    if verdict.status == Status::Pass {
        // Only they show players who wait in vain.
        facts.require("/diagnostics/state", &["netReady"])?;
    }
    Ok(verdict)
}

fn playing(facts: &Facts, world: &World, state: &Diagnostics) -> Verdict {
    let moment = world.moment();
    let still = facts.watched_while(|it| !it.is_paused && it.moment() == moment);
    let time = span(still);
    let stood =
        text!("the game ticks, but its clock has stood at {moment} for {time}", moment, time);
    let fail = |cause| Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay);
    match (state.menu().map(str::to_owned), still) {
        (Some(menu), TWO_STEPS..) => fail(text!("{stood}: the host is stuck in a {menu}", stood, menu)),
        (None, STANDSTILL..) => fail(stood),
        (None, TWO_STEPS..) => Verdict::warn(
            stood,
            "Ask the players whether a cutscene is playing. If none is, the day is stuck, and the server's log may say why.",
        )
        .restart(Restart::LosesData),
        (Some(menu), _) if facts.watched_while(|_| true) < TWO_STEPS => Verdict::warn(
            text!("{moment}: the host has a {menu} open, which may hold the clock", moment, menu),
            "To see whether the clock runs, run smoke again with --watch 15s.",
        ),
        _ => unpaused(facts, world),
    }
}

/// A game can tick while its clock stands, so only a step of the clock shows a moving world.
fn unpaused(facts: &Facts, world: &World) -> Verdict {
    let (moment, players) = (world.moment(), world.player_count());
    let seen = match world.date.festival() {
        Some(festival) => {
            text!("{moment}: the day of {festival}, {players} online", moment, festival, players)
        }
        None => text!("{moment}: not paused, {players} online", moment, players),
    };
    if facts.status_samples().iter().any(|(_, status)| status.world.moment() != moment) {
        return Verdict::pass(seen);
    }
    Verdict::pass(text!("{seen}; --watch 15s would show whether the clock runs", seen)).partial()
}

fn empty(facts: &Facts, world: &World) -> Verdict {
    let moment = world.moment();
    if world.is_paused {
        return Verdict::pass(text!("{moment}: paused, because nobody is online", moment));
    }
    if let Some(festival) = world.date.festival().filter(|_| !world.is_last_hour()) {
        return Verdict::warn(
            text!(
                "{moment}: nobody is online, yet the farm runs through a festival day, so {festival} passes without you",
                moment,
                festival
            ),
            "Join now if it has not closed yet. This build never pauses on a festival day: upgrade, or end a session a day earlier.",
        )
        .restart(Restart::DoesNotHelp);
    }
    if !world.should_be_paused() {
        return Verdict::pass(text!(
            "{moment}: nobody is online, and the day is running out",
            moment
        ));
    }
    if facts.watched_while(|it| it.moment() == moment) >= TWO_STEPS {
        return Verdict::pass(text!(
            "{moment}: nobody is online, and the clock stands still",
            moment
        ));
    }
    let seconds = facts.lasted(|it| it.player_count() == 0 && !it.is_paused);
    if seconds < TWO_STEPS {
        return Verdict::warn(
            text!("{moment}: nobody is online, yet the farm is not paused", moment),
            "Somebody may just have left. To see whether the clock runs, run smoke again with --watch 15s.",
        );
    }
    let first = facts.status_samples().first().map(|(_, status)| status.world.moment());
    let drift = first.filter(|first| *first != moment).map(|first| {
        let time = span(facts.watched_while(|_| true));
        text!("in {time}, the clock went from {first} to {moment}", time, first, moment)
    });
    let server = facts.deployment.as_ref().map(|deployment| &deployment.server);
    let reason = server.and_then(|server| server.last_entry_with("Auto-pause"));
    let time = span(seconds);
    let cause = text!("the empty farm is using up its days: it has not paused for {time}", time);
    Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay)
        .evidence([drift.unwrap_or(moment.into())])
        .evidence(reason.map(|line| &line.text))
}
