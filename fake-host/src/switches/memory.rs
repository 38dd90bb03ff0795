use super::{
    HOST,
    values::{parse_size, print_size},
};
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// Docker shows a small host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// The host's memory, which is rounded down to whole kibibytes.
    pub bytes: u64,
}

impl Switch for Memory {
    const ABOUT: About = About {
        name: "memory",
        default: "8G",
        group: HOST,
        kind: Kind::Shown,
        effect: "Sets the host's memory, as `docker info` and `docker stats` show it.",
        cites: cite!("host.small-host"),
    };
    const EXAMPLES: &[&str] = &["1600M"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        Ok(Self { bytes: parse_size(words.head())? })
    }

    fn print(&self) -> Phrase {
        print_size(self.bytes)
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&Memory>) {
    machine.setup.lock().memory_bytes = fault.map(|fault| fault.bytes);
}
