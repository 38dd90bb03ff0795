use super::MOD;
use crate::server::Server;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Changes reach the read routes only with the next snapshot, up to a second later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SnapshotLag;

impl Switch for SnapshotLag {
    const ABOUT: About = About {
        name: "snapshot-lag",
        default: "off",
        group: MOD,
        kind: Kind::Cause,
        effect: "What players and the clock change reaches the read routes only with the next \
                 snapshot, up to a second later.",
        cites: cite!("server.snapshot"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(server: &Server, fault: Option<&SnapshotLag>) {
    server.game().snapshot().lagging = fault.is_some();
}
