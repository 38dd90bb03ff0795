use super::{
    HOST,
    values::{parse_size, print_size},
};
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// `df` shows a disk that is nearly full. Writes still succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiskFree {
    /// The free space, which is rounded down to whole kibibytes.
    pub bytes: u64,
}

impl Switch for DiskFree {
    const ABOUT: About = About {
        name: "disk-free",
        default: "40G",
        group: HOST,
        kind: Kind::Shown,
        effect: "Sets the free space that `df` shows. Writes still succeed; `disk-full` makes \
                 them fail.",
        cites: cite!("host.low-disk"),
    };
    const EXAMPLES: &[&str] = &["300M"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        Ok(Self { bytes: parse_size(words.head())? })
    }

    fn print(&self) -> Phrase {
        print_size(self.bytes)
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&DiskFree>) {
    machine.setup.lock().free_disk_bytes = fault.map(|fault| fault.bytes);
}
