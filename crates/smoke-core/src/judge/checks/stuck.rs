//! The game ticks and lets nobody in. Is that a night or a scene, or will it never end?

use crate::gather::Facts;
use crate::gather::views::{Diagnostics, Missing, World};
use crate::judge::errors::repeats;
use crate::judge::signatures::RESTART;
use crate::judge::{Restart, Verdict, span};
use crate::text::{Text, quote, text};

/// The seconds that the server's own `/newgame` gives a night.
pub(super) const MAX_CHANGE_OF_DAY: i64 = 120;
/// A player may stay on the night's summary for 2,000 s, after the change of day.
pub(super) const MAX_NIGHT: i64 = 2000 + MAX_CHANGE_OF_DAY;

/// The seconds after which something is worth a warning, and after which it is stuck.
struct Patience(i64, i64);

const NIGHT: Patience = Patience(MAX_CHANGE_OF_DAY, MAX_NIGHT);
/// No player can be reading the summary.
const NIGHT_WITHOUT_READERS: Patience = Patience(MAX_CHANGE_OF_DAY / 2, MAX_CHANGE_OF_DAY);
/// With nobody to wait for, the mod ends a scene at once.
const ALONE: Patience = Patience(12, 60);
/// Somebody has finished, and waits for the others.
const AT_A_CHECK: Patience = Patience(12, 5 * 60);
const SCENE: Patience = Patience(2 * 60, 15 * 60);
/// The mod sends everybody home after 5 minutes of countdown and 33 of festival.
const FESTIVAL: Patience = Patience(40 * 60, 45 * 60);
const FESTIVAL_LINES: [&str; 2] = ["triggering festival end", "[FestivalLeave]"];

pub(super) fn night(facts: &Facts, world: &World, state: &Diagnostics) -> Verdict {
    let is_held = facts.is_snapshot_held_by_the_night();
    let held_for = facts.status_age().filter(|_| is_held).unwrap_or(0);
    let seconds = facts.lasted(World::is_night_in_progress).max(held_for);
    let is_hopeless = facts.missing_party() == Some(Missing::NobodyOnline);
    let why = match (state.unfinished_check().map(|it| it.describe()), state.menu()) {
        _ if world.date.day == 0 => "the new game's first day has not begun".into(),
        (Some(check), _) if is_hopeless => {
            text!("it waits at {check}, which is more than are online", check)
        }
        (Some(check), _) => text!("it waits at {check}", check),
        (_, Some(menu)) => text!("the host has a {menu} open", menu = quote(menu)),
        _ if world.player_count() > 0 && seconds < MAX_NIGHT => {
            "a player may still be reading the night's summary".into()
        }
        _ => "the host is stuck in an overnight event, or in the change of day".into(),
    };
    let time = span(seconds);
    let cause = text!("the game ticks, but the night has lasted {time}: {why}", time, why);
    let seen = if is_held {
        "GET /health: gameAvailable is false, and /status has stood since the evening"
    } else {
        "GET /status: dayTransitionComplete is false"
    };
    let has_readers = world.player_count() > 0 && !is_hopeless;
    let patience = if has_readers { NIGHT } else { NIGHT_WITHOUT_READERS };
    alarm(facts, seconds, patience, cause)
        .map_or_else(|| Verdict::pass("a night is in progress"), |alarm| alarm.evidence([seen]))
}

pub(super) fn scene(facts: &Facts, world: &World, state: &Diagnostics) -> Verdict {
    let seconds = facts.lasted(|it| !it.is_ready);
    let (check, festival) = (state.unfinished_check(), world.date.festival());
    let is_wedding = check.is_some_and(|check| check.id.starts_with("weddingEnd"));
    let (what, patience) = match (festival, check) {
        (Some(festival), _) => (festival, FESTIVAL),
        _ if is_wedding => ("a wedding", AT_A_CHECK),
        (None, Some(_)) => ("an event", AT_A_CHECK),
        // Older builds do not tell the two apart.
        (None, None) if world.day_transition_complete.is_none() => ("a night or an event", NIGHT),
        (None, None) => ("an event", SCENE),
    };
    let is_hopeless = facts.missing_party() == Some(Missing::NobodyOnline);
    let patience = if world.player_count() == 0 || is_hopeless { ALONE } else { patience };
    let time = span(seconds);
    let mut seen = text!("{what} has lasted {time}, and nobody can join meanwhile", what, time);
    if let Some(check) = check {
        seen = text!("{seen}; it waits at {check}", seen, check = check.describe());
    } else if let Some(menu) = state.menu() {
        seen = text!("{seen}; the host has a {menu} open", seen, menu = quote(menu));
    }
    // Guests come to a wedding's check by themselves, as the ceremony ends.
    if is_hopeless {
        seen = text!("{seen}, which is more than are online", seen);
    } else if is_wedding && facts.missing_party() == Some(Missing::Host) {
        seen = text!("{seen}, and the host is the missing party", seen);
    }
    let moment = world.moment();
    let server = facts.deployment.as_ref().map(|it| &it.server).filter(|_| festival.is_some());
    let lines = FESTIVAL_LINES.iter().filter_map(|text| server?.last_entry_with(text));
    match alarm(facts, seconds, patience, text!("the game ticks, but {seen}", seen)) {
        None => Verdict::pass(text!("{moment}: {seen}", moment, seen)),
        Some(alarm) => alarm
            .evidence([text!("GET /status: isReady is false at {moment}", moment)])
            .evidence(lines.map(|line| &line.text)),
    }
}

fn alarm(
    facts: &Facts,
    seconds: i64,
    Patience(warn, fail): Patience,
    cause: Text,
) -> Option<Verdict> {
    let verdict = if seconds >= fail {
        Verdict::fail(cause, RESTART, Restart::HelpsButLosesTheDay)
    } else if seconds >= warn {
        let fix =
            "Ask the players what they see. If they all wait, run smoke again in a few minutes.";
        Verdict::warn(cause, fix).restart(Restart::LosesData)
    } else {
        return None;
    };
    let errors = facts.deployment.iter().flat_map(|deployment| repeats(&deployment.server));
    let mut meanwhile = errors.filter(|error| error.seconds_since_last(facts) <= seconds);
    Some(verdict.evidence(meanwhile.next().iter().flat_map(|error| error.evidence())))
}
