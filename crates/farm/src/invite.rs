//! The invite code, as Steam and GOG show it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invite {
    /// As in `/tmp/invite-code.txt`, with its one-letter prefix.
    pub code: Option<String>,
    pub steam_lobby_published: bool,
}

impl Invite {
    pub fn gog_code(&self) -> Option<String> {
        self.with_prefix('G')
    }

    /// Shown only once the Steam lobby is published.
    pub fn steam_code(&self) -> Option<String> {
        self.with_prefix('S').filter(|_| self.steam_lobby_published)
    }

    fn with_prefix(&self, prefix: char) -> Option<String> {
        Some(std::iter::once(prefix).chain(self.code.as_ref()?.chars().skip(1)).collect())
    }
}
