use crate::switches::{MOD, values::parse_version};
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// The mod reports another version than the image's, and behaves as before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModVersion {
    pub(crate) version: String,
}

impl ModVersion {
    /// Such as `1.5.0-preview.121`.
    pub fn new(version: impl Into<String>) -> Self {
        Self { version: version.into() }
    }
}

impl Switch for ModVersion {
    const ABOUT: About = About {
        name: "mod-version",
        default: "auto",
        group: MOD,
        kind: Kind::Shown,
        effect: "The mod reports this as serverVersion, whatever the image's tag says, and \
                 behaves as before. Changing the switch restarts the server.",
        cites: cite!("fault.old-mod"),
    };
    const EXAMPLES: &[&str] = &["1.5.0-preview.121"];
    const RESTARTS: bool = true;

    fn parse(words: &mut Words) -> Result<Self, String> {
        parse_version(words.head()).map(Self::new)
    }

    fn print(&self) -> Phrase {
        Phrase::new(&self.version)
    }
}
