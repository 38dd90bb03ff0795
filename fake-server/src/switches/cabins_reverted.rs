use super::{WORLD, inflict};
use crate::server::Server;
use farm::Fault;
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Moved cabins are back in their default place, as after a bad restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CabinsReverted;

impl Switch for CabinsReverted {
    const ABOUT: About = About {
        name: "cabins-reverted",
        default: "off",
        group: WORLD,
        kind: Kind::Symptom,
        effect: "As after a bad restart, the players are dropped, and the cabins that they moved \
                 are back in the hidden stack. Nothing is written to disk meanwhile, and `off` \
                 brings the true farm back.",
        cites: cite!("fault.cabins-reverted"),
    };
    const CHOICES: &[(&str, Self)] = &[("on", Self)];
}

pub(super) fn seam(server: &Server, fault: Option<&CabinsReverted>) {
    inflict(server, Fault::CabinsReverted(fault.is_some()));
}
