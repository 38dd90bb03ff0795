use super::CONTAINER;
use crate::{
    Container, cite,
    switch::{About, Hidden, Kind, Switch},
};

/// The host is asleep: ports accept and never answer, and game time stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sleep;

impl Switch for Sleep {
    const ABOUT: About = About {
        name: "sleep",
        default: "off",
        group: CONTAINER,
        kind: Kind::Cause,
        effect: "The host is asleep: every port but control accepts and never answers, and game \
                 time stands still. On waking, open connections go on.",
        cites: cite!("switch.host-asleep"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];

    fn hides(&self) -> &'static [Hidden] {
        &[Hidden::All]
    }
}

pub(super) fn seam(container: &Container, fault: Option<&Sleep>) {
    container.gate.set_shut(fault.is_some());
    container.clock.set_paused(fault.is_some());
}
