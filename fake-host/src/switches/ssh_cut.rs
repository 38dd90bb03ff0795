use super::SSH;
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// The path to the host breaks under open SSH connections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SshCut {
    /// A connection is cut when it asks for more channels than this. With 0, all are cut at once.
    pub after_channels: u32,
}

impl Switch for SshCut {
    const ABOUT: About = About {
        name: "ssh-cut",
        default: "off",
        group: SSH,
        kind: Kind::Cause,
        effect: "Cuts open SSH connections, and hangs up on new ones. With after:N, a connection \
                 is cut when it asks for more than N channels.",
        cites: cite!("host.connection-cut"),
    };
    const EXAMPLES: &[&str] = &["on", "after:3"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        if words.is("on") {
            return Ok(Self::default());
        }
        let count = words.after("after").and_then(|count| count.parse().ok());
        Ok(Self { after_channels: count.ok_or("expected after: and a number of channels")? })
    }

    fn print(&self) -> Phrase {
        match self.after_channels {
            0 => Phrase::new("on"),
            count => Phrase::new(format!("after:{count}")),
        }
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&SshCut>) {
    machine.sshd.allow_channels(fault.map(|fault| fault.after_channels));
}
