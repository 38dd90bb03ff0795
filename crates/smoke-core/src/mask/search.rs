//! Finds many values in a text at once, in any letter case.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::Private;

/// One form of a private value.
#[derive(Clone)]
pub struct Pattern {
    pub text: String,
    pub kind: Private,
    pub mask: String,
    /// It could also be one of the server's own words.
    pub is_ordinary: bool,
    pub is_whole_word: bool,
}

pub struct Search {
    automaton: AhoCorasick,
    patterns: Vec<Pattern>,
}

impl Search {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Self {
        let patterns: Vec<_> = patterns.cloned().collect();
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .ascii_case_insensitive(true)
            // Much quicker to build than the default.
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(patterns.iter().map(|pattern| &pattern.text))
            .expect("what is learnt is far smaller than an automaton can hold");
        Self { automaton, patterns }
    }

    pub fn hits<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, &'a Pattern)> {
        let hits = self.automaton.find_iter(text);
        hits.map(|hit| (hit.range(), &self.patterns[hit.pattern()]))
            .filter(|(at, pattern)| !is_inside(text, at.clone(), pattern.is_whole_word))
    }
}

/// Whether the match is only a part of a longer number or, if `word`, of a longer word.
fn is_inside(text: &str, at: Range<usize>, word: bool) -> bool {
    let is_number = text[at.clone()].bytes().all(|byte| byte.is_ascii_digit());
    let continues = |letter: char| {
        (word && letter.is_ascii_alphanumeric()) || (is_number && letter.is_ascii_digit())
    };
    text[..at.start].ends_with(continues) || text[at.end..].starts_with(continues)
}
