use super::{COMPOSE, values::parse_tag};
use crate::machine::Machine;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// Docker shows another tag for both images. What runs stays the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageTag(String);

impl ImageTag {
    /// Such as `1.5.0-preview.125`.
    pub fn new(tag: impl Into<String>) -> Self {
        Self(tag.into())
    }
}

impl Switch for ImageTag {
    const ABOUT: About = About {
        name: "image-tag",
        default: "auto",
        group: COMPOSE,
        kind: Kind::Shown,
        effect: "Docker shows this tag for the server's and the sidecar's images. What runs stays \
                 the same, so a version here disagrees with serverVersion. `auto` is the build's \
                 own tag.",
        cites: cite!("host.tag-and-mod-disagree"),
    };
    const EXAMPLES: &[&str] = &["preview", "1.5.0-preview.125"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        parse_tag(words.head()).map(Self)
    }

    fn print(&self) -> Phrase {
        Phrase::new(&self.0)
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&ImageTag>) {
    machine.setup.lock().image_tag = fault.map(|tag| tag.0.clone());
}
