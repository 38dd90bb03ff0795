//! The date that a user wants a farm to start on.

use std::str::FromStr;

use crate::calendar::{DAYS_PER_SEASON, Date, Season};

pub(crate) const LAST_START_YEAR: u32 = 9999;

/// Reads `fall 12`, `fall-12` and `fall 12, year 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StartDate {
    season: Season,
    day: u32,
    year: Option<u32>,
}

impl StartDate {
    /// `year` is for a date that names none.
    pub(crate) fn or_in(self, year: u32) -> Date {
        Date { year: self.year.unwrap_or(year), season: self.season, day: self.day }
    }
}

impl FromStr for StartDate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse =
            |cause: &str| format!("{text:?} is not a date such as \"fall 12, year 2\": {cause}");
        let lower = text.to_lowercase();
        let words = lower.split(|it: char| it.is_whitespace() || ",-".contains(it));
        let (season, day, year) = match words.filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
        {
            [season, day] => (season, day, None),
            [season, day, year] | [season, day, "year", year] => (season, day, Some(year)),
            _ => return Err(refuse("it takes a season, a day and perhaps a year")),
        };
        let number = |word: &str, what: &str, most: u32| {
            let valid = word.parse().ok().filter(|number| (1..=most).contains(number));
            valid.ok_or_else(|| refuse(&format!("the {what} must be 1 to {most}")))
        };
        Ok(Self {
            season: Season::parse(season)
                .ok_or_else(|| refuse("it starts with spring, summer, fall or winter"))?,
            day: number(day, "day", DAYS_PER_SEASON)?,
            year: year.map(|year| number(year, "year", LAST_START_YEAR)).transpose()?,
        })
    }
}
