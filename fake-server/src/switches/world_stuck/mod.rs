mod stuck_at;

pub use farm::Season;
pub use stuck_at::StuckAt;

use super::{
    WORLD,
    output::{self, Entry, When},
};
use crate::server::Server;
use farm::{Command, During, Fault, Level};
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Phrase, Switch, Words},
};
use std::{sync::Arc, time::Duration};

const ALREADY_LASTED: Duration = Duration::from_secs(3600);
const CLOCK_STEP: Duration = Duration::from_secs(7);

/// The game ticks and `/health` stays ok, but the clock stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorldStuck {
    at: StuckAt,
    since: Option<Duration>,
    say: Option<String>,
}

impl WorldStuck {
    /// It has stood there for an hour.
    pub fn at(at: StuckAt) -> Self {
        Self { at, since: None, say: None }
    }

    /// How long `/wait/status` says that it has lasted already.
    #[must_use]
    pub fn since(mut self, since: Duration) -> Self {
        self.since = Some(since);
        self
    }

    /// Your own error, at each step of the clock.
    #[must_use]
    pub fn say(mut self, say: impl Into<String>) -> Self {
        self.say = Some(say.into());
        self
    }
}

impl Switch for WorldStuck {
    const ABOUT: About = About {
        name: "world-stuck",
        default: "off",
        group: WORLD,
        kind: Kind::Symptom,
        effect: "The game ticks and /health stays ok, but the clock stands still. With `event`, \
                 `night`, `new-day-crash` or `new-game`, a night never ends, and the last also \
                 makes POST /newgame and /reload answer 504. With `festival`, `wedding` or \
                 `ready-check`, a scene never ends. A player (`sleep`) or the host (`host-awake`) \
                 can keep the others waiting at 2:00. With `menu`, the host has a menu open, and \
                 with `clock-error`, each ten-minute step throws. `since=` sets how long \
                 /wait/status says that it has lasted already, 1h by default. `say:TEXT` logs \
                 your own error. `off` lets the day go on where it stopped.",
        cites: cite!("fault.world-stuck", "fault.world-stuck-signs"),
    };
    const EXAMPLES: &[&str] = &[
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
    ];

    fn parse(words: &mut Words) -> Result<Self, String> {
        Ok(Self { at: StuckAt::parse(words)?, since: words.duration("since")?, say: words.say() })
    }

    fn print(&self) -> Phrase {
        self.at.print().with_time("since", self.since).saying(self.say.as_deref())
    }

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::Switch("runaway-clock")]
    }
}

pub(super) fn seam(server: &Arc<Server>, fault: Option<&WorldStuck>) {
    let mut game = server.game();
    let world = game.farm.world();
    let groom = game.farm.online().next().or(world.map(|world| &world.host));
    let (groom, year) =
        (groom.map_or(0, |farmer| farmer.id), world.map_or(1, |world| world.date.year));
    let stuck = fault.map(|fault| fault.at.state(groom, year));
    let is_unready = stuck.as_ref().is_some_and(|stuck| stuck.during != During::Play);
    game.loading.hold(fault.is_some_and(|fault| fault.at == StuckAt::NewGame));
    game.snapshot().unready_before =
        fault.filter(|_| is_unready).map(|fault| fault.since.unwrap_or(ALREADY_LASTED));
    game.tell(Command::Fault(Fault::Stuck(stuck)));

    let Some(WorldStuck { at, say, .. }) = fault else { return };
    let print = |when, entry| output::print(server, &WorldStuck::ABOUT, when, vec![entry]);
    if let Some(error) = say.as_deref().or(at.error()) {
        print(When::Every(CLOCK_STEP), Entry::error("game", error));
    } else if *at == StuckAt::THE_FAIR {
        let judged = "Grange display finished, triggering festival end";
        print(When::Once, Entry::of_the_mod(Level::Info, judged));
    }
}
