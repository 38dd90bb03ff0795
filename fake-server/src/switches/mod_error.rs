use super::{
    MOD,
    output::{self, Entry, When},
    values::parse_word,
};
use crate::server::Server;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::sync::Arc;

const SKIPPED: &str = "   Skipped mods";

/// Another mod fails to load, now and at every boot, while the server's own works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModError {
    is_skipped: bool,
    name: Option<String>,
    say: Option<String>,
}

impl ModError {
    /// The image lacks a native library that the mod needs.
    pub fn missing_library() -> Self {
        Self { is_skipped: false, name: None, say: None }
    }

    /// SMAPI does not load the mod.
    pub fn skipped() -> Self {
        Self { is_skipped: true, ..Self::missing_library() }
    }

    /// The name of the missing library, or of the skipped mod.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Your own error.
    #[must_use]
    pub fn say(mut self, say: impl Into<String>) -> Self {
        self.say = Some(say.into());
        self
    }

    fn error(&self) -> String {
        let name = self.name.as_deref();
        if self.is_skipped {
            return format!(
                "{SKIPPED}\n   {}\n      These mods could not be added to your game.\n      \
                 - {} 1.0.0 because it's no longer compatible.",
                "-".repeat(50),
                name.unwrap_or("ExampleMod")
            );
        }
        format!(
            "Content Patcher failed editing an image.\nSystem.DllNotFoundException: Unable to load \
             shared library '{}' or one of its dependencies.",
            name.unwrap_or("libSkiaSharp")
        )
    }
}

impl Switch for ModError {
    const ABOUT: About = About {
        name: "mod-error",
        default: "off",
        group: MOD,
        kind: Kind::Text,
        effect: "SMAPI logs an error about another mod, now and at every boot, while the API \
                 stays healthy. With `missing-library`, the image lacks a native library, \
                 libSkiaSharp by default. With `skipped`, a mod is not loaded. `name=` names the \
                 library or the mod, and `say:TEXT` logs your own error. `off` restarts the \
                 server.",
        cites: cite!("fault.mod-load-error"),
    };
    const EXAMPLES: &[&str] = &["missing-library", "missing-library name=libgdiplus", "skipped"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let is_skipped = match words.kind().as_str() {
            "missing-library" => false,
            "skipped" | "on" => true,
            _ => return Err(words.unknown_kind()),
        };
        let name = words.text("name").map(parse_word).transpose()?;
        Ok(Self { is_skipped, name, say: words.say() })
    }

    fn print(&self) -> Phrase {
        let kind = if self.is_skipped { "skipped" } else { "missing-library" };
        Phrase::new(kind).with("name", self.name.as_ref()).saying(self.say.as_deref())
    }
}

pub(super) fn seam(server: &Arc<Server>, fault: Option<&ModError>) {
    // SMAPI has failed to load the mod, so the cure includes a restart.
    let Some(fault) = fault else { return server.process.container().start_anew() };
    let text = fault.say.clone().unwrap_or_else(|| fault.error());
    // SMAPI gives each line of a list a head of its own.
    let entries = if text.starts_with(SKIPPED) { text.lines().collect() } else { vec![&*text] };
    let entries = entries.into_iter().map(|entry| Entry::error("SMAPI", entry)).collect();
    output::print(server, &ModError::ABOUT, When::Once, entries);
}
