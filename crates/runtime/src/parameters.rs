//! The value of a switch that takes parameters: `200ms jitter=50ms route=/status`.

use std::{str::FromStr, time::Duration};

/// Take what you know, then call [`Self::finish`] to refuse the rest.
pub struct Parameters<'a> {
    /// The first word.
    pub head: &'a str,
    rest: Vec<(&'a str, &'a str)>,
    asked_for: Vec<&'static str>,
}

impl<'a> Parameters<'a> {
    pub fn parse(value: &'a str) -> Result<Self, String> {
        let mut words = value.split_whitespace();
        let head = words.next().ok_or("it is empty")?;
        let pair = |word: &'a str| {
            word.split_once('=').ok_or_else(|| format!("expected NAME=VALUE, not {word:?}"))
        };
        Ok(Self { head, rest: words.map(pair).collect::<Result<_, _>>()?, asked_for: Vec::new() })
    }

    pub fn text(&mut self, name: &'static str) -> Option<&'a str> {
        self.asked_for.push(name);
        let at = self.rest.iter().position(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(self.rest.remove(at).1)
    }

    pub fn number<T: FromStr>(&mut self, name: &'static str) -> Result<Option<T>, String> {
        self.text(name)
            .map(|text| text.parse().map_err(|_| format!("{name} cannot be {text:?}")))
            .transpose()
    }

    pub fn duration(&mut self, name: &'static str) -> Result<Option<Duration>, String> {
        self.text(name).map(crate::parse_duration).transpose().map_err(|error| error.to_string())
    }

    pub fn finish(self) -> Result<(), String> {
        self.rest.first().map_or(Ok(()), |(name, _)| {
            Err(format!(
                "{name} is unknown or given twice; its parameters are {}",
                self.asked_for.join(", ")
            ))
        })
    }
}
