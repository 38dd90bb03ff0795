//! Finds many values in a text at once.

use std::ops::Range;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::Private;
use super::vocabulary::{DISTINCT_LENGTH, Phrases};

/// One form of a private value.
#[derive(Clone)]
pub struct Pattern {
    pub text: String,
    pub kind: Private,
    pub mask: String,
    pub place: Place,
}

/// Where a match counts.
#[derive(Clone)]
pub enum Place {
    Anywhere,
    WholeWord,
    /// For an ordinary word. Only a target's text can be searched for it, not a finished file.
    Outside(Arc<Phrases>),
}

impl Place {
    pub fn of_distinctive(value: &str, kind: Private) -> Self {
        // A name such as `Martin` is also a part of other words. Of a key, no part may show.
        let is_word = kind != Private::Credential && value.chars().all(char::is_alphabetic);
        let is_unclear = value.len() < DISTINCT_LENGTH || is_word;
        if is_unclear && value.is_ascii() { Self::WholeWord } else { Self::Anywhere }
    }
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
            // Much quicker to build than the default, and it is built again for each host.
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(patterns.iter().map(|pattern| &pattern.text))
            .expect("what is learnt is far smaller than an automaton can hold");
        Self { automaton, patterns }
    }

    pub fn hits<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, &'a Pattern)> {
        let hits = self.automaton.find_iter(text);
        hits.map(|hit| (hit.range(), &self.patterns[hit.pattern()])).filter(|(at, pattern)| {
            let is_covered =
                matches!(&pattern.place, Place::Outside(it) if it.cover(text, at.clone()));
            !is_covered && !is_inside(text, at.clone(), !matches!(pattern.place, Place::Anywhere))
        })
    }

    pub fn replace(&self, text: &str) -> String {
        self.replace_around(text, str::to_owned)
    }

    /// `between` is applied to the stretches between known values, so no mask is masked again.
    pub fn replace_around(&self, text: &str, between: impl Fn(&str) -> String) -> String {
        let (mut masked, mut done) = (String::new(), 0);
        for (at, pattern) in self.hits(text) {
            masked += &between(&text[done..at.start]);
            masked += &pattern.mask;
            done = at.end;
        }
        masked + &between(&text[done..])
    }
}

/// Whether the match is only a part of a longer number or, if `word`, of a longer word.
pub fn is_inside(text: &str, at: Range<usize>, word: bool) -> bool {
    let is_number = text[at.clone()].bytes().all(|byte| byte.is_ascii_digit());
    let continues = |letter: char| {
        (word && letter.is_ascii_alphanumeric()) || (is_number && letter.is_ascii_digit())
    };
    text[..at.start].ends_with(continues) || text[at.end..].starts_with(continues)
}
