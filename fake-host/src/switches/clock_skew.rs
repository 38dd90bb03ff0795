use super::HOST;
use crate::machine::Machine;
use jiff::SignedDuration;
use runtime::{
    cite, parse_duration,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

const MAX_SKEW: Duration = Duration::from_secs(10 * 366 * 24 * 3600);

/// The host's clock is wrong, by up to ten years.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockSkew {
    /// It is ahead by this much.
    Ahead(Duration),
    /// It is behind by this much.
    Behind(Duration),
}

impl Switch for ClockSkew {
    const ABOUT: About = About {
        name: "clock-skew",
        default: "0s",
        group: HOST,
        kind: Kind::Shown,
        effect: "The host's clock is ahead or behind by this much. It shows in every time that \
                 Docker and `date` give.",
        cites: cite!("host.clock-skew"),
    };
    const EXAMPLES: &[&str] = &["10m", "behind:2h"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let behind = words.after("behind");
        let size =
            parse_duration(behind.unwrap_or(words.head())).map_err(|error| error.to_string())?;
        if size > MAX_SKEW {
            return Err("the skew is at most ten years".into());
        }
        Ok(if behind.is_some() { Self::Behind(size) } else { Self::Ahead(size) })
    }

    fn print(&self) -> Phrase {
        match *self {
            Self::Ahead(size) => Phrase::new(Phrase::time(size)),
            Self::Behind(size) => Phrase::new(format!("behind:{}", Phrase::time(size))),
        }
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&ClockSkew>) {
    let signed = |size| SignedDuration::try_from(size).unwrap_or(SignedDuration::MAX);
    machine.setup.lock().clock_skew = match fault.copied() {
        None => SignedDuration::ZERO,
        Some(ClockSkew::Ahead(size)) => signed(size),
        Some(ClockSkew::Behind(size)) => -signed(size),
    };
}
