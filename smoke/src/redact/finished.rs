//! The second pass, over the whole text of a file that is about to be written.

use super::search::Search;
use super::{Private, Redactor};

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("it would have shown {}", match .0 {
    Private::Credential => "a key, password or token",
    Private::InviteCode => "an invite code",
    Private::Name => "a player's or account's name",
    Private::Id => "a player's or account's id",
    Private::Address => "the host's address",
})]
pub struct Leak(pub Private);

/// Made once all is learnt, and used for every file of the run.
pub struct SecondPass {
    plain: Search,
    encoded: Search,
}

impl Redactor {
    pub fn second_pass(&self) -> SecondPass {
        let (plain, encoded) = self.known.lock().in_finished_files();
        SecondPass { plain, encoded }
    }
}

impl SecondPass {
    pub fn apply(&self, text: &str) -> Result<String, Leak> {
        let text = self.plain.replace(text);
        let survivor = self.encoded.hits(&text).next().map(|(_, pattern)| Leak(pattern.kind));
        survivor.map_or(Ok(text), Err)
    }
}
