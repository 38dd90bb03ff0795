use super::HOST;
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// Docker carries out a call, and the connection drops halfway through the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DockerDrop {
    path: Option<String>,
}

impl DockerDrop {
    /// For every call.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only the calls whose path holds this part, such as `/logs`.
    #[must_use]
    pub fn path(mut self, path: impl Into<String>) -> Self {
        self.path = Some(path.into());
        self
    }
}

impl Switch for DockerDrop {
    const ABOUT: About = About {
        name: "docker-drop",
        default: "off",
        group: HOST,
        kind: Kind::Cause,
        effect: "Docker carries out a call, and the connection drops halfway through the answer. \
                 A value such as `/logs` limits this to the calls whose path contains it.",
        cites: cite!("host.connection-cut"),
    };
    const EXAMPLES: &[&str] = &["on", "/logs", "/exec"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        if words.is("on") {
            return Ok(Self::new());
        }
        if !words.head().starts_with('/') {
            return Err("expected a part of a path, starting with /".into());
        }
        Ok(Self::new().path(words.head()))
    }

    fn print(&self) -> Phrase {
        Phrase::new(self.path.as_deref().unwrap_or("on"))
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&DockerDrop>) {
    *machine.daemon.dropped_calls.lock() =
        fault.map(|fault| fault.path.as_deref().unwrap_or("/").into());
}
