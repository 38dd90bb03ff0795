use super::{
    WORLD, inflict,
    values::{parse_count, print_count},
};
use crate::server::Server;
use farm::Fault;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// Somebody quit character creation, and the slot stays theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AbandonedClaim {
    /// How many slots, from 1 to 1000.
    pub count: u32,
}

impl Switch for AbandonedClaim {
    const ABOUT: About = About {
        name: "abandoned-claim",
        default: "off",
        group: WORLD,
        kind: Kind::Symptom,
        effect: "One free slot, or the given number of them, carries a user id but no character, \
                 also after a restart. /cabins counts it as available, but no client can take it.",
        cites: cite!("fault.abandoned-claim"),
    };
    const EXAMPLES: &[&str] = &["on", "3"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        Ok(Self { count: parse_count(words)? })
    }

    fn print(&self) -> Phrase {
        print_count(self.count)
    }
}

pub(super) fn seam(server: &Server, fault: Option<&AbandonedClaim>) {
    inflict(server, Fault::AbandonedClaims(fault.map_or(0, |fault| fault.count)));
}
