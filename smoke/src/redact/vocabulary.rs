//! Tells a private value from an ordinary word that smoke itself writes, or looks for in logs.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem;

use super::search::is_inside;

/// In lower case: what `build.rs` has collected, and what the libraries write for us.
const VOCABULARY: &str =
    concat!(include_str!(concat!(env!("OUT_DIR"), "/vocabulary.txt")), "\n&amp &lt &gt &quot null");

/// A shorter value turns up inside other words by chance.
pub const DISTINCT_LENGTH: usize = 6;

/// Whether `value` can stand in a file without having come from the target.
pub fn is_ordinary(value: &str) -> bool {
    let is_short = value.len() < DISTINCT_LENGTH;
    value.len() == 1
        || (is_short && !value.contains(char::is_alphabetic))
        || places(value, is_short).next().is_some()
}

/// Each use of one ordinary word, with the word before or after it. Masking it there would hide a
/// log line from the checks, and let any reader guess the word.
pub struct Phrases(BTreeSet<&'static str>);

impl Phrases {
    pub fn with(word: &str) -> Self {
        Self(places(word, true).flat_map(|at| with_neighbours(VOCABULARY, at)).collect())
    }

    pub fn cover(&self, text: &str, at: Range<usize>) -> bool {
        with_neighbours(text, at).any(|phrase| self.0.contains(&*phrase.to_lowercase()))
    }
}

fn with_neighbours(text: &str, at: Range<usize>) -> impl Iterator<Item = &str> {
    const NEAR: usize = 40;
    let is_letter = |letter: char| letter.is_alphanumeric();
    let before = &text[text.floor_char_boundary(at.start.saturating_sub(NEAR))..at.start];
    let after = &text[at.end..text.floor_char_boundary(at.end + NEAR)];
    let up_to_gap = before.trim_end_matches(|it| !is_letter(it));
    let from_gap = after.trim_start_matches(|it| !is_letter(it));
    let start = at.start - before.len() + up_to_gap.trim_end_matches(is_letter).len();
    let end = at.end + after.len() - from_gap.trim_start_matches(is_letter).len();
    [(up_to_gap, &text[start..at.end]), (from_gap, &text[at.start..end])]
        .into_iter()
        .filter_map(|(neighbour, phrase)| (!neighbour.is_empty()).then_some(phrase))
        .filter(|phrase| !phrase.contains('\n'))
}

fn places(text: &str, as_whole_words: bool) -> impl Iterator<Item = Range<usize>> + use<> {
    let text = text.to_lowercase();
    let (length, starts) =
        (text.len(), memmem::find_iter(VOCABULARY.as_bytes(), &text).into_owned());
    let places = starts.map(move |start| start..start + length);
    places.filter(move |at| !as_whole_words || !is_inside(VOCABULARY, at.clone(), true))
}
