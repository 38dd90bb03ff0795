//! The keys, passwords and tokens that must not be shown.

mod masker;
mod named;
mod spelling;

pub(crate) use masker::{MASK, Masker};

use masker::SHORTEST_MASKED_ANYWHERE;
use parking_lot::Mutex;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Secrets(Mutex<BTreeSet<String>>);

impl Secrets {
    pub fn add(&self, secret: &str) {
        if !secret.is_empty() {
            self.0.lock().insert(secret.to_owned());
        }
    }

    pub fn mask(&self, text: &str) -> String {
        let secrets = self.0.lock();
        let present = secrets.iter().rev().filter(|secret| text.contains(secret.as_str()));
        present.fold(text.to_owned(), |text, secret| {
            if secret.len() >= SHORTEST_MASKED_ANYWHERE {
                return text.replace(secret, MASK);
            }
            let is_break = |letter: char| " /=&".contains(letter);
            let words = text.split_inclusive(is_break);
            words
                .map(|word| {
                    if word.trim_end_matches(is_break) == secret {
                        word.replace(secret, MASK)
                    } else {
                        word.into()
                    }
                })
                .collect()
        })
    }

    /// For the journal, where a secret may be in any spelling. It knows those that were added until now.
    pub(crate) fn masker(&self) -> Masker {
        Masker::new(self.0.lock().iter().map(String::as_str))
    }
}
