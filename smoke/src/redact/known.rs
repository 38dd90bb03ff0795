//! The private values that a run has learnt, each in every form that it can take.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::mask::Masks;
use super::search::{Pattern, Place, Search};
use super::vocabulary::{Phrases, is_ordinary};
use super::{Private, encodings};

/// Bounds the work that a target can cause. A field is masked whether or not it was learnt.
const MOST_BYTES: usize = 32 << 10;
const LONGEST_VALUE: usize = 2 << 10;

/// After these, even an ordinary word is a credential.
const CREDENTIAL_LABELS: [&str; 9] =
    ["Bearer ", "bearer ", "!login ", "KEY=", "key=", "PASSWORD=", "password=", "TOKEN=", "token="];

#[derive(Default)]
pub struct Known {
    values: BTreeMap<String, Forms>,
    bytes: usize,
    /// Built on first use after something was learnt.
    in_free_text: Option<Arc<Search>>,
    credentials: Option<Arc<Search>>,
}

struct Forms {
    kind: Private,
    plain: Vec<Pattern>,
    encoded: Vec<Pattern>,
}

impl Known {
    /// For a value that a target chose.
    pub fn has_room_for(&self, value: &str) -> bool {
        self.bytes < MOST_BYTES && value.len() <= LONGEST_VALUE
    }

    pub fn insert(&mut self, value: &str, kind: Private, masks: &Masks) {
        let is_new = |old: &Forms| kind == Private::Credential && old.kind != kind;
        if self.values.get(value).is_none_or(is_new) {
            self.values.insert(value.to_owned(), Forms::of(value, kind, masks));
            self.bytes += value.len();
            (self.in_free_text, self.credentials) = (None, None);
        }
    }

    pub fn in_free_text(&mut self) -> Arc<Search> {
        let all = self.values.values().flat_map(Forms::all);
        self.in_free_text.get_or_insert_with(|| Search::new(all).into()).clone()
    }

    /// What is masked even in a field that should hold only the game's own words.
    pub fn credentials(&mut self) -> Arc<Search> {
        let all = self.values.values().flat_map(Forms::all);
        let credentials = all.filter(|it| it.kind == Private::Credential && is_unmistakable(it));
        self.credentials.get_or_insert_with(|| Search::new(credentials).into()).clone()
    }

    /// The plain forms and the encoded ones.
    pub fn in_finished_files(&self) -> (Search, Search) {
        let plain = self.values.values().flat_map(|forms| &forms.plain);
        let encoded = self.values.values().flat_map(|forms| &forms.encoded);
        (Search::new(plain.filter(is_unmistakable)), Search::new(encoded.filter(is_unmistakable)))
    }
}

fn is_unmistakable(pattern: &&Pattern) -> bool {
    !matches!(pattern.place, Place::Outside(_))
}

impl Forms {
    fn of(value: &str, kind: Private, masks: &Masks) -> Self {
        let mut forms = Self { kind, plain: Vec::new(), encoded: Vec::new() };
        let mask = masks.of(kind, value);
        // Players choose their names, and one such as `":"pass` must not rewrite our files.
        let words = value.split(|letter: char| letter.is_ascii_punctuation());
        let has_only_our_words =
            || kind == Private::Name && words.filter(|word| !word.is_empty()).all(is_ordinary);
        if !is_ordinary(value) && !has_only_our_words() && mask != value {
            forms.add(value, &mask, Place::of_distinctive(value, kind));
            return forms;
        }
        // One or two such characters would match all over, and tell nothing about anybody.
        if value.len() > 2 {
            forms.add(value, &mask, Place::Outside(Phrases::with(value).into()));
        }
        for label in CREDENTIAL_LABELS.iter().filter(|_| kind == Private::Credential) {
            forms.add(&format!("{label}{value}"), &format!("{label}{mask}"), Place::WholeWord);
        }
        forms
    }

    fn add(&mut self, text: &str, mask: &str, place: Place) {
        let kind = self.kind;
        let pattern = |text, place| Pattern { text, kind, mask: mask.to_owned(), place };
        self.plain.push(pattern(text.to_owned(), place.clone()));
        self.encoded
            .extend(encodings::escaped(text).into_iter().map(|it| pattern(it, place.clone())));
        self.encoded.extend(encodings::in_base64(text).map(|it| pattern(it, Place::Anywhere)));
    }

    fn all(&self) -> impl Iterator<Item = &Pattern> {
        self.plain.iter().chain(&self.encoded)
    }
}
