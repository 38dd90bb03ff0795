//! The places at which a world can stand.

use crate::switches::values::parse_word;
use farm::{Date, During, FarmerId, Season, Stuck, calendar::PASS_OUT_TIME};
use runtime::switch::{Phrase, Words};

const NEW_DAY_ERROR: &str = "Error on new day:
System.Collections.Generic.KeyNotFoundException: The given key was not present in the dictionary.
   at StardewValley.Network.LidgrenServer.playerDisconnected(Int64 disconnectee)
_newDayTask failed";
const CLOCK_ERROR: &str =
    "An error occurred in the base update loop: System.NullReferenceException: \
Object reference not set to an instance of an object.
   at StardewValley.Game1.performTenMinuteClockUpdate()";

/// Where a [`WorldStuck`](super::WorldStuck) world stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StuckAt {
    /// In an event of the night.
    Event,
    /// In the night, waiting to save.
    Night,
    /// In the night, after an error.
    NewDayCrash,
    /// In a new game's first night. `POST /newgame` and `/reload` answer 504.
    NewGame,
    /// At the end of the festival of this season and day.
    Festival(Season, u32),
    /// At the end of a wedding.
    Wedding,
    /// At the ready check of this id, such as `MOVIE`.
    ReadyCheck(String),
    /// At 2:00, with a player who keeps the rest waiting.
    Sleep,
    /// At 2:00, with the host keeping the rest waiting.
    HostAwake,
    /// With this menu open for the host, such as `ShippingMenu`.
    Menu(String),
    /// At a ten-minute step that throws.
    ClockError,
}

impl StuckAt {
    /// The festival of fall 16, which `festival` means unless it has a date.
    pub const THE_FAIR: Self = Self::Festival(Season::Fall, 16);

    pub(super) fn parse(words: &mut Words) -> Result<Self, String> {
        Ok(match words.kind().as_str() {
            "event" => Self::Event,
            "night" => Self::Night,
            "new-day-crash" => Self::NewDayCrash,
            "new-game" => Self::NewGame,
            "festival" => words.text("date").map_or(Ok(Self::THE_FAIR), parse_festival)?,
            "wedding" => Self::Wedding,
            "ready-check" => {
                Self::ReadyCheck(parse_word(words.text("id").unwrap_or("festivalStart"))?)
            }
            "sleep" => Self::Sleep,
            "host-awake" => Self::HostAwake,
            "menu" => Self::Menu(parse_word(words.text("name").unwrap_or("DialogueBox"))?),
            "clock-error" => Self::ClockError,
            _ => return Err(words.unknown_kind()),
        })
    }

    pub(super) fn print(&self) -> Phrase {
        match self {
            Self::Event => Phrase::new("event"),
            Self::Night => Phrase::new("night"),
            Self::NewDayCrash => Phrase::new("new-day-crash"),
            Self::NewGame => Phrase::new("new-game"),
            Self::Festival(season, day) => {
                let date = (*self != Self::THE_FAIR).then(|| format!("{}-{day}", season.key()));
                Phrase::new("festival").with("date", date)
            }
            Self::Wedding => Phrase::new("wedding"),
            Self::ReadyCheck(id) => Phrase::new("ready-check").with("id", Some(id)),
            Self::Sleep => Phrase::new("sleep"),
            Self::HostAwake => Phrase::new("host-awake"),
            Self::Menu(name) => Phrase::new("menu").with("name", Some(name)),
            Self::ClockError => Phrase::new("clock-error"),
        }
    }

    pub(super) fn state(&self, groom: FarmerId, year: u32) -> Stuck {
        let night = Stuck { during: During::Night, ..Stuck::default() };
        let scene = |check| Stuck { during: During::Scene, check: Some(check), ..Stuck::default() };
        match self {
            Self::Event | Self::NewDayCrash => night,
            Self::Night => Stuck { check: Some("ready_for_save".into()), ..night },
            Self::NewGame => Stuck { date: Some(Date { year, day: 0, ..Date::FIRST }), ..night },
            &Self::Festival(season, day) => Stuck {
                date: Some(Date { year, season, day }),
                time_of_day: Some(900),
                ..scene("festivalEnd".into())
            },
            Self::Wedding => scene(format!("weddingEnd{groom}")),
            Self::ReadyCheck(id) => scene(id.clone()),
            Self::Sleep | Self::HostAwake => Stuck {
                check: Some("sleep".into()),
                lacks_a_player: *self == Self::Sleep,
                time_of_day: Some(PASS_OUT_TIME),
                ..Stuck::default()
            },
            Self::Menu(name) => Stuck { menu: Some(name.clone()), ..Stuck::default() },
            Self::ClockError => Stuck::default(),
        }
    }

    pub(super) fn error(&self) -> Option<&'static str> {
        match self {
            Self::NewDayCrash => Some(NEW_DAY_ERROR),
            Self::ClockError => Some(CLOCK_ERROR),
            _ => None,
        }
    }
}

fn parse_festival(date: &str) -> Result<StuckAt, String> {
    let festival = date.split_once('-').and_then(|(season, day)| {
        let day = day.parse().ok().filter(|day| (1..=28).contains(day))?;
        Some(StuckAt::Festival(Season::parse(season)?, day))
    });
    festival.ok_or_else(|| "a date reads like fall-16".into())
}
