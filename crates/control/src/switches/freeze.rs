use super::MOD;
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Switch},
};

/// The game thread stops ticking while HTTP still answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Freeze;

impl Switch for Freeze {
    const ABOUT: About = About {
        name: "freeze",
        default: "off",
        group: MOD,
        kind: Kind::Cause,
        effect: "The game thread stops ticking while HTTP still answers.",
        cites: cite!("switch.game-thread-frozen"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];

    fn hides(&self) -> &'static [Hidden] {
        &[
            Hidden::Switch("world-stuck"),
            Hidden::Switch("runaway-clock"),
            Hidden::Switch("error-flood"),
        ]
    }
}
