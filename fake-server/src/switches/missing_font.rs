//! The download left out a language's fonts.

use super::{
    game_files::not_found,
    output::{Entry, Output, When},
    value::word,
};
use crate::server::Server;
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "missing-font",
    values: &["off", "pt-BR", "ru-RU"],
    default: "off",
    parser: Some(|value| language(value).map(drop)),
    effect: "Players' games are in this language, whose fonts the server lacks. An error is logged for each \
             player who is online or joins, and none while the farm is empty.",
    cites: cite!("fault.missing-font"),
};

fn language(value: &str) -> Result<&str, String> {
    let is_a_code = value.split_once('-').is_some_and(|(language, _)| language.len() == 2);
    word(value).ok().filter(|_| is_a_code).ok_or_else(|| "expected a language's code".into())
}

pub fn seam(_: &Arc<Server>, value: &str) -> Option<Output> {
    let cause = not_found(&format!("Fonts/SmallFont.{}", language(value).ok()?));
    let text = format!("An error occurred in the base update loop: {cause}");
    Some(Entry::error("game", text).printed(When::AtJoins))
}
