use super::CONTAINER;
use crate::{
    Container, cite,
    switch::{About, Kind, Switch},
};

/// Every write to a data volume fails for lack of space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiskFull;

impl Switch for DiskFull {
    const ABOUT: About = About {
        name: "disk-full",
        default: "off",
        group: CONTAINER,
        kind: Kind::Cause,
        effect: "Every write to a data volume fails with ENOSPC. What was stored stays whole.",
        cites: cite!("switch.disk-full"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(container: &Container, fault: Option<&DiskFull>) {
    for (_, volume) in container.files.mounts() {
        volume.set_full(fault.is_some());
    }
}
