//! The game ticks, but its world has stopped.

use super::{
    output::{Entry, Output, When},
    value::{Value, word},
};
use crate::server::Server;
use farm::{Date, During, FarmerId, Fault, Level, Season, Stuck, calendar::PASS_OUT_TIME};
use runtime::{Switch, cite};
use std::{sync::Arc, time::Duration};

pub static SWITCH: Switch = Switch {
    name: "world-stuck",
    values: &[
        "off",
        "event",
        "night",
        "new-day-crash",
        "new-game",
        "festival",
        "festival date=summer-11 since=5m",
        "wedding",
        "ready-check id=MOVIE",
        "sleep",
        "host-awake",
        "menu name=ShippingMenu",
        "clock-error",
    ],
    default: "off",
    parser: Some(|value| parse(value, 0).map(drop)),
    effect: "The game ticks and /health stays ok, but the clock stands. A night never ends (event, night, \
             new-day-crash; new-game also makes POST /newgame and /reload answer 504), a scene never ends \
             (festival, wedding, ready-check), a player (sleep) or the host (host-awake) keeps the rest \
             waiting at 2:00, the host has a menu open, or each ten-minute step throws (clock-error). since= is how long /wait/status says \
             that it has lasted already, 1h by default. say:TEXT logs your own error. off lets the day go on \
             where it stopped.",
    cites: cite!("fault.world-stuck"),
};

const ALREADY_LASTED: Duration = Duration::from_secs(3600);
const CLOCK_STEP: Duration = Duration::from_secs(7);
const THE_FAIR: Date = Date { year: 1, season: Season::Fall, day: 16 };
const NEW_DAY_ERROR: &str = "Error on new day:
System.Collections.Generic.KeyNotFoundException: The given key was not present in the dictionary.
   at StardewValley.Network.LidgrenServer.playerDisconnected(Int64 disconnectee)
_newDayTask failed";
const CLOCK_ERROR: &str =
    "An error occurred in the base update loop: System.NullReferenceException: \
Object reference not set to an instance of an object.
   at StardewValley.Game1.performTenMinuteClockUpdate()";

struct Plan {
    stuck: Stuck,
    since: Duration,
    holds_loads: bool,
    output: Option<Output>,
}

fn date(text: &str) -> Result<Date, String> {
    let date = text.split_once('-').and_then(|(season, day)| {
        let day = day.parse().ok().filter(|day| (1..=28).contains(day))?;
        Some(Date { year: 1, season: Season::parse(season)?, day })
    });
    date.ok_or_else(|| "a date reads like fall-16".into())
}

fn parse(value: &str, groom: FarmerId) -> Result<Plan, String> {
    let mut value = Value::parse(value)?;
    let since = value.parameters.duration("since")?.unwrap_or(ALREADY_LASTED);
    let mut named =
        |name, usual| word(value.parameters.text(name).unwrap_or(usual)).map(Into::into);
    let night = Stuck { during: During::Night, ..Stuck::default() };
    let scene = |check| Stuck { during: During::Scene, check: Some(check), ..Stuck::default() };
    let (stuck, error) = match value.kind.as_str() {
        "event" => (night, None),
        "night" => (Stuck { check: Some("ready_for_save".into()), ..night }, None),
        "new-day-crash" => (night, Some(NEW_DAY_ERROR)),
        "new-game" => (Stuck { date: Some(Date { day: 0, ..Date::FIRST }), ..night }, None),
        "festival" => {
            let date = value.parameters.text("date").map_or(Ok(THE_FAIR), date)?;
            let stuck = scene("festivalEnd".into());
            (Stuck { date: Some(date), time_of_day: Some(900), ..stuck }, None)
        }
        "wedding" => (scene(format!("weddingEnd{groom}")), None),
        "ready-check" => (scene(named("id", "festivalStart")?), None),
        kind @ ("sleep" | "host-awake") => {
            let (check, time_of_day) = (Some("sleep".into()), Some(PASS_OUT_TIME));
            let lacks_a_player = kind == "sleep";
            (Stuck { check, lacks_a_player, time_of_day, ..Stuck::default() }, None)
        }
        "menu" => (Stuck { menu: Some(named("name", "DialogueBox")?), ..Stuck::default() }, None),
        "clock-error" => (Stuck::default(), Some(CLOCK_ERROR)),
        _ => return Err(value.unknown_kind()),
    };
    let holds_loads = value.kind == "new-game";
    let judged = (stuck.date == Some(THE_FAIR)).then(|| {
        Entry::of_the_mod(Level::Info, "Grange display finished, triggering festival end")
    });
    let error = value.finish(error.map(Into::into))?;
    let output = error.map(|text| Entry::error("game", text).printed(When::Every(CLOCK_STEP)));
    let output = output.or(judged.map(|entry| entry.printed(When::Once)));
    Ok(Plan { stuck, since, holds_loads, output })
}

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    let mut game = server.game();
    let world = game.farm.world.as_ref();
    let groom = game.farm.online().next().or(world.map(|world| &world.host));
    let mut plan = parse(value, groom.map_or(0, |farmer| farmer.id)).ok();
    if let Some((date, world)) = plan.as_mut().and_then(|plan| plan.stuck.date.as_mut()).zip(world)
    {
        date.year = world.date.year;
    }
    game.loading.hold(plan.as_ref().is_some_and(|plan| plan.holds_loads));
    let stuck = plan.as_ref().map(|plan| plan.stuck.clone());
    let is_unready = stuck.as_ref().is_some_and(|stuck| stuck.during != During::Play);
    game.snapshot().unready_before = plan.as_ref().filter(|_| is_unready).map(|plan| plan.since);
    game.tell(farm::Command::Fault(Fault::Stuck(stuck)));
    plan?.output
}
