use super::{
    MOD,
    output::{self, Entry, When},
};
use crate::{GAME_DIR, server::Server};
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::sync::Arc;

const NOT_XNB: &str = "Microsoft.Xna.Framework.Content.ContentLoadException: \
                       Asset does not appear to be a valid XNB file.";

/// A file of the game fails to load, now and at every boot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameFiles {
    is_missing: bool,
    asset: Option<String>,
    say: Option<String>,
}

impl GameFiles {
    /// A villager's sprite is damaged.
    pub fn damaged() -> Self {
        Self { is_missing: false, asset: None, say: None }
    }

    /// A villager's sprite is gone.
    pub fn missing() -> Self {
        Self { is_missing: true, ..Self::damaged() }
    }

    /// Another asset, such as `Maps/Town`.
    #[must_use]
    pub fn asset(mut self, asset: impl Into<String>) -> Self {
        self.asset = Some(asset.into());
        self
    }

    /// Your own error.
    #[must_use]
    pub fn say(mut self, say: impl Into<String>) -> Self {
        self.say = Some(say.into());
        self
    }

    fn error(&self) -> String {
        let asset = self.asset.as_deref().unwrap_or("Characters/Vincent");
        let cause = if self.is_missing { not_found(asset) } else { NOT_XNB.into() };
        match asset.strip_prefix("Characters/") {
            Some(villager) => format!("Failed to spawn NPC '{villager}'.\n{cause}"),
            None => format!("Failed loading asset '{asset}'.\n{cause}"),
        }
    }
}

impl Switch for GameFiles {
    const ABOUT: About = About {
        name: "game-files",
        default: "whole",
        group: MOD,
        kind: Kind::Text,
        effect: "An asset fails to load, now and at every boot, although the download is marked \
                 complete. `asset=` names it, and `say:TEXT` logs your own error. `whole` stands \
                 for the new download that cures it, and restarts the server.",
        cites: cite!("fault.damaged-game-file"),
    };
    const EXAMPLES: &[&str] = &["damaged", "missing", "damaged asset=Maps/Town"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let is_missing = match words.kind().as_str() {
            "damaged" | "on" => false,
            "missing" => true,
            _ => return Err(words.unknown_kind()),
        };
        Ok(Self { is_missing, asset: words.text("asset").map(Into::into), say: words.say() })
    }

    fn print(&self) -> Phrase {
        let kind = if self.is_missing { "missing" } else { "damaged" };
        Phrase::new(kind).with("asset", self.asset.as_ref()).saying(self.say.as_deref())
    }
}

pub(super) fn seam(server: &Arc<Server>, fault: Option<&GameFiles>) {
    // The game has failed to load the file, so the cure includes a restart.
    let Some(fault) = fault else { return server.process.container().start_anew() };
    let entry = Entry::error("game", fault.say.clone().unwrap_or_else(|| fault.error()));
    output::print(server, &GameFiles::ABOUT, When::Once, vec![entry]);
}

/// How the game reports an asset that is not there.
pub(super) fn not_found(asset: &str) -> String {
    format!(
        "Microsoft.Xna.Framework.Content.ContentLoadException: The content file was not found.\n \
         ---> System.IO.FileNotFoundException: Could not find file '{GAME_DIR}/Content/{asset}.xnb'."
    )
}
