use super::{COMPOSE, values::parse_tag};
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// Docker shows the sidecar as of another version than the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SidecarTag(String);

impl SidecarTag {
    /// Such as `1.5.0-preview.121`.
    pub fn new(tag: impl Into<String>) -> Self {
        Self(tag.into())
    }
}

impl Switch for SidecarTag {
    const ABOUT: About = About {
        name: "sidecar-tag",
        default: "auto",
        group: COMPOSE,
        kind: Kind::Shown,
        effect: "Docker shows this tag, and another revision, for the sidecar's image. `auto` is \
                 the server's tag.",
        cites: cite!("host.sidecar-disagrees"),
    };
    const EXAMPLES: &[&str] = &["1.5.0-preview.121"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        parse_tag(words.head()).map(Self)
    }

    fn print(&self) -> Phrase {
        Phrase::new(&self.0)
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&SidecarTag>) {
    machine.setup.lock().sidecar_tag = fault.map(|tag| tag.0.clone());
}
