//! Dates and the time of day.

use serde::{Deserialize, Serialize};

pub const DAYS_PER_SEASON: u32 = 28;
pub const DAYS_PER_YEAR: u32 = 4 * DAYS_PER_SEASON;
/// Times of day are written as the game does: 600 is 6:00 AM, 2600 is 2:00 AM.
pub const DAY_START: u32 = 600;
pub const PASS_OUT_TIME: u32 = 2600;
pub const DEFAULT_MS_PER_GAME_MINUTE: u32 = 700;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Season {
    #[default]
    Spring,
    Summer,
    Fall,
    Winter,
}

impl Season {
    pub const ALL: [Self; 4] = [Self::Spring, Self::Summer, Self::Fall, Self::Winter];

    /// The lower-case name that the API shows.
    pub fn key(self) -> &'static str {
        ["spring", "summer", "fall", "winter"][self as usize]
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|season| season.key().eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Date {
    pub year: u32,
    pub season: Season,
    pub day: u32,
}

impl Default for Date {
    fn default() -> Self {
        Self::FIRST
    }
}

impl Date {
    pub const FIRST: Self = Self { year: 1, season: Season::Spring, day: 1 };

    /// Days since [`Date::FIRST`].
    pub fn total_days(self) -> u32 {
        let in_year = self.season as u32 * DAYS_PER_SEASON + self.day.saturating_sub(1);
        self.year.saturating_sub(1).saturating_mul(DAYS_PER_YEAR).saturating_add(in_year)
    }

    pub fn from_total_days(days: u32) -> Self {
        Self {
            year: days / DAYS_PER_YEAR + 1,
            season: Season::ALL[(days % DAYS_PER_YEAR / DAYS_PER_SEASON) as usize],
            day: days % DAYS_PER_SEASON + 1,
        }
    }

    pub fn next(self) -> Self {
        Self::from_total_days(self.total_days().saturating_add(1))
    }
}

/// The time that the clock shows after its next step.
pub fn ten_minutes_after(time: u32) -> u32 {
    let later = time + 10;
    let carried = if later % 100 >= 60 { later - later % 100 + 100 } else { later };
    carried.min(PASS_OUT_TIME)
}

/// The length of a game minute at a clock speed, rounded as `POST /clock-speed` does.
pub fn ms_per_game_minute(multiplier: f64) -> u32 {
    let ms = f64::from(DEFAULT_MS_PER_GAME_MINUTE) / multiplier;
    // .NET turns a quotient beyond its 32-bit range into the lowest integer, which is raised to 1.
    if (1.0..=f64::from(i32::MAX)).contains(&ms) { ms as u32 } else { 1 }
}
