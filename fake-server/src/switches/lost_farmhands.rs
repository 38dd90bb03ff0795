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

/// The oldest farmhands are gone, with their cabins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LostFarmhands {
    /// How many, from 1 to 1000.
    pub count: u32,
}

impl Switch for LostFarmhands {
    const ABOUT: About = About {
        name: "lost-farmhands",
        default: "off",
        group: WORLD,
        kind: Kind::Symptom,
        effect: "As after a bad restart, the players are dropped, and the oldest farmhand is gone \
                 with their cabin. A number removes that many. Nothing is written to disk \
                 meanwhile, and `off` brings the true farm back.",
        cites: cite!("fault.lost-farmhands"),
    };
    const EXAMPLES: &[&str] = &["on", "3"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        Ok(Self { count: parse_count(words)? })
    }

    fn print(&self) -> Phrase {
        print_count(self.count)
    }
}

pub(super) fn seam(server: &Server, fault: Option<&LostFarmhands>) {
    inflict(server, Fault::LostFarmhands(fault.map_or(0, |fault| fault.count)));
}
