use super::{
    WORLD,
    game_files::not_found,
    output::{self, Entry, When},
    values::parse_word,
};
use crate::server::Server;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::sync::Arc;

/// The download left out the fonts of the players' language. An error is logged for each player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingFont(String);

impl MissingFont {
    /// Such as `pt-BR`.
    pub fn new(language: impl Into<String>) -> Self {
        Self(language.into())
    }
}

impl Switch for MissingFont {
    const ABOUT: About = About {
        name: "missing-font",
        default: "off",
        group: WORLD,
        kind: Kind::Text,
        effect: "Players' games are in this language, whose fonts the server lacks. An error is \
                 logged for each player who is online or joins, and none while the farm is empty.",
        cites: cite!("fault.missing-font"),
    };
    const EXAMPLES: &[&str] = &["pt-BR", "ru-RU"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let is_a_code =
            words.head().split_once('-').is_some_and(|(language, _)| language.len() == 2);
        let code = parse_word(words.head()).ok().filter(|_| is_a_code);
        Ok(Self(code.ok_or("expected a language's code")?))
    }

    fn print(&self) -> Phrase {
        Phrase::new(&self.0)
    }
}

pub(super) fn seam(server: &Arc<Server>, fault: Option<&MissingFont>) {
    let Some(MissingFont(language)) = fault else { return };
    let cause = not_found(&format!("Fonts/SmallFont.{language}"));
    let entry = Entry::error("game", format!("An error occurred in the base update loop: {cause}"));
    output::print(server, &MissingFont::ABOUT, When::AtJoins, vec![entry]);
}
