//! The game ticks and lets nobody in. Is that a night or a scene, or will it never end?

use crate::gather::Facts;
use crate::gather::views::{Diagnostics, World};
use crate::judge::errors::repeats;
use crate::judge::signatures::RESTART;
use crate::judge::{Restart, Verdict, span};

/// The seconds after which something is worth a warning, and after which it is stuck.
struct Patience(i64, i64);

/// The server's own `/newgame` gives a night 120 s.
const NIGHT: Patience = Patience(12, 120);
/// With nobody to wait for, the mod ends a night or a scene at once.
const ALONE: Patience = Patience(12, 60);
/// Somebody has finished, and waits for the others.
const AT_A_CHECK: Patience = Patience(12, 5 * 60);
const SCENE: Patience = Patience(2 * 60, 15 * 60);
/// The mod sends everybody home after 5 minutes of countdown and 33 of festival.
const FESTIVAL: Patience = Patience(40 * 60, 45 * 60);
const FESTIVAL_LINES: [&str; 2] = ["triggering festival end", "[FestivalLeave]"];

pub(super) fn night(facts: &Facts, world: &World, state: &Diagnostics) -> Verdict {
    let seconds = facts.lasted(World::is_night_in_progress);
    let why = match (state.unfinished_check(), state.menu()) {
        _ if world.date.day == 0 => "the new game's first day has not begun".to_owned(),
        (Some(check), _) => format!("it waits at {check}"),
        (_, Some(menu)) => format!("the host is stuck in a {menu}"),
        _ => "the host is stuck in an overnight event, or in the change of day".to_owned(),
    };
    let cause = format!("the game ticks, but the night has lasted {}: {why}", span(seconds));
    let seen = "GET /status: dayTransitionComplete is false";
    alarm(facts, world, (seconds, NIGHT), cause)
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
        (None, None) if world.day_transition_complete.is_none() => ("a night or an event", SCENE),
        (None, None) => ("an event", SCENE),
    };
    let mut seen = format!("{what} has lasted {}, and nobody can join meanwhile", span(seconds));
    if let Some(check) = check {
        seen += &format!("; it waits at {check}");
    } else if let Some(menu) = state.menu() {
        seen += &format!("; the host has a {menu} open");
    }
    // Guests come to this check by themselves, as the ceremony ends.
    if is_wedding && check.is_some_and(|it| it.number_ready + 1 == it.number_required) {
        seen += ", and the host is the missing party";
    }
    let server = facts.deployment.as_ref().map(|it| &it.server).filter(|_| festival.is_some());
    let lines = FESTIVAL_LINES.iter().filter_map(|text| server?.last_entry_with(text));
    match alarm(facts, world, (seconds, patience), format!("the game ticks, but {seen}")) {
        None => Verdict::pass(format!("{}: {seen}", world.moment())),
        Some(alarm) => alarm
            .evidence([format!("GET /status: isReady is false at {}", world.moment())])
            .evidence(lines.map(|line| &line.text)),
    }
}

fn alarm(
    facts: &Facts,
    world: &World,
    (seconds, patience): (i64, Patience),
    cause: String,
) -> Option<Verdict> {
    let Patience(warn, fail) = if world.player_count() == 0 { ALONE } else { patience };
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
