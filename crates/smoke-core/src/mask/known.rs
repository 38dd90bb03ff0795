//! The private values that a run has learnt, each in every form that it can take.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::search::{Pattern, Search};
use super::stand_ins::StandIns;
use super::{Private, encodings};

/// Bounds the work that a target can cause. A field is masked whether or not it was learnt.
const MAX_BYTES: usize = 32 << 10;
const MAX_VALUE_BYTES: usize = 2 << 10;
/// A shorter value turns up inside other words and numbers by chance.
const DISTINCT_LENGTH: usize = 6;

/// After these, even an ordinary word is a credential.
const CREDENTIAL_LABELS: [&str; 5] = ["Bearer ", "!login ", "KEY=", "PASSWORD=", "TOKEN="];

#[derive(Default)]
pub struct Known {
    /// Credentials sort first, and so win where two values are equal.
    values: BTreeMap<(Private, String), Vec<Pattern>>,
    bytes: usize,
    /// Built on first use after something was learnt.
    in_free_text: Option<Arc<Search>>,
    in_constants: Option<Arc<Search>>,
}

impl Known {
    /// For a value that a target chose.
    pub fn has_room_for(&self, value: &str) -> bool {
        self.bytes < MAX_BYTES && value.len() <= MAX_VALUE_BYTES
    }

    pub fn insert(&mut self, value: &str, kind: Private, stand_ins: &StandIns) {
        self.values.entry((kind, value.to_owned())).or_insert_with(|| {
            self.bytes += value.len();
            (self.in_free_text, self.in_constants) = (None, None);
            patterns(value, kind, &stand_ins.in_text(kind, value))
        });
    }

    pub fn in_free_text(&mut self) -> Arc<Search> {
        let all = self.values.values().flatten();
        self.in_free_text.get_or_insert_with(|| Search::new(all).into()).clone()
    }

    /// Masking a key such as `admin` in the route `/roles/admin` would give it away.
    pub fn in_constants(&mut self) -> Arc<Search> {
        let all = self.values.values().flatten();
        let sure = all.filter(|it| it.kind == Private::Credential && !it.is_ordinary);
        self.in_constants.get_or_insert_with(|| Search::new(sure).into()).clone()
    }
}

/// Whether `value` could be one of the server's own words or figures.
fn is_ordinary(value: &str) -> bool {
    let is_wordlike = |letter: char| letter.is_alphabetic() || " -_/".contains(letter);
    value.len() < DISTINCT_LENGTH || (value.len() < 20 && value.chars().all(is_wordlike))
}

fn patterns(value: &str, kind: Private, mask: &str) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    let mut add = |text: &str, mask: &str, is_ordinary, is_whole_word| {
        let pattern = |text, is_whole_word| Pattern {
            text,
            kind,
            mask: mask.into(),
            is_ordinary,
            is_whole_word,
        };
        // The search itself knows only the letter cases of ASCII.
        let mut cases = vec![text.to_owned()];
        if !text.is_ascii() {
            cases.extend([text.to_lowercase(), text.to_uppercase()]);
        }
        let forms = cases.iter().flat_map(|case| encodings::escaped(case));
        patterns.extend(forms.map(|form| pattern(form, is_whole_word)));
        patterns.extend(encodings::in_base64(text).map(|form| pattern(form, false)));
    };
    // One letter or two digits would match all over, and tell nothing about anybody.
    if value.len() > 2 || (value.len() == 2 && value.contains(char::is_alphabetic)) {
        // A name such as `Martin` is also a part of other words. Of a key, no part may show.
        let is_word = kind != Private::Credential && value.chars().all(char::is_alphabetic);
        let is_unclear = value.len() < DISTINCT_LENGTH || is_word;
        add(value, mask, is_ordinary(value), is_unclear && value.is_ascii());
    }
    if kind == Private::Credential && is_ordinary(value) {
        for label in CREDENTIAL_LABELS {
            add(&format!("{label}{value}"), &format!("{label}{mask}"), false, true);
        }
    }
    patterns
}
