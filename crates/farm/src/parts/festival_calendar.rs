//! The year's festivals.

use crate::calendar::{Date, Season};

#[derive(Debug)]
pub(crate) struct Festival {
    season: Season,
    day: u32,
    pub location: &'static str,
    pub opens: u32,
    pub closes: u32,
    /// What the host starts after its countdown.
    pub main_event: Option<&'static str>,
}

const FESTIVALS: [Festival; 8] = [
    festival(Season::Spring, 13, "Town", (900, 1400), Some("Egg Hunt")),
    festival(Season::Spring, 24, "Forest", (900, 1400), Some("Flower Dance")),
    festival(Season::Summer, 11, "Beach", (900, 1400), Some("Soup Tasting")),
    festival(Season::Summer, 28, "Beach", (2200, 2400), Some("Dance of the Moonlight Jellies")),
    festival(Season::Fall, 16, "Town", (900, 1500), Some("Grange Judging")),
    festival(Season::Fall, 27, "Town", (2200, 2350), None),
    festival(Season::Winter, 8, "Forest", (900, 1400), Some("Ice Fishing Contest")),
    festival(Season::Winter, 25, "Town", (900, 1400), None),
];

const GRANDPAS_VISIT: Date = Date { year: 3, season: Season::Spring, day: 1 };

const fn festival(
    season: Season,
    day: u32,
    location: &'static str,
    (opens, closes): (u32, u32),
    main_event: Option<&'static str>,
) -> Festival {
    Festival { season, day, location, opens, closes, main_event }
}

impl Festival {
    pub fn on(date: Date) -> Option<&'static Self> {
        FESTIVALS.iter().find(|festival| (festival.season, festival.day) == (date.season, date.day))
    }

    /// The mod's view, which counts Grandpa's visit too.
    pub fn is_festive(date: Date) -> bool {
        Self::on(date).is_some() || date == GRANDPAS_VISIT
    }

    /// The host leaves the Fair as soon as it has started the judging.
    pub fn is_the_fair(&self) -> bool {
        (self.season, self.day) == (Season::Fall, 16)
    }

    pub fn time_afterwards(&self) -> u32 {
        if self.opens >= 2200 { 2400 } else { 2200 }
    }
}
