//! The kinds of value that several switches take.

use runtime::switch::{Phrase, Words};

const MAX_COUNT: u32 = 1000;

/// `on` is one.
pub fn parse_count(words: &Words) -> Result<u32, String> {
    let count = if words.is("on") { Some(1) } else { words.head().parse().ok() };
    let count = count.filter(|count| (1..=MAX_COUNT).contains(count));
    count.ok_or_else(|| format!("expected a number from 1 to {MAX_COUNT}"))
}

pub fn print_count(count: u32) -> Phrase {
    if count == 1 { Phrase::new("on") } else { Phrase::new(count) }
}

/// A name, a language, an invite code, or the like.
pub fn parse_word(text: &str) -> Result<String, String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "._-+".contains(letter);
    if !(1..=64).contains(&text.len()) || !text.chars().all(is_allowed) {
        return Err("expected up to 64 letters, digits, dots and dashes".into());
    }
    Ok(text.into())
}

pub fn parse_version(text: &str) -> Result<String, String> {
    let looks_right = text.starts_with(|first: char| first.is_ascii_digit()) && text.contains('.');
    parse_word(text).ok().filter(|_| looks_right).ok_or_else(|| "expected a version".into())
}
