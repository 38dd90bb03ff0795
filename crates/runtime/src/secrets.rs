//! The keys, passwords and tokens that must not be shown.

use parking_lot::Mutex;
use std::collections::BTreeSet;

const MASK: &str = "***";
const SECRET_NAMES: [&str; 6] = ["key", "pass", "token", "secret", "auth", "ticket"];
/// A shorter secret is masked only where it stands alone, or it would blank out parts of ordinary words.
const SHORTEST_MASKED_ANYWHERE: usize = 6;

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

    /// Like `mask`, for text in which a secret may be percent-encoded.
    pub(crate) fn mask_url_part(&self, part: &str) -> String {
        if !part.contains(['%', '+']) {
            return self.mask(part);
        }
        let decoded = [part, &part.replace('+', " ")].map(|text| {
            percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
        });
        decoded
            .iter()
            .map(|text| (self.mask(text), text))
            .find(|(masked, text)| masked != *text)
            .map_or_else(|| self.mask(part), |(masked, _)| masked)
    }

    /// Also masks the value of any parameter whose name suggests a secret, since a wrong key is a secret too.
    pub(crate) fn mask_query(&self, query: &str) -> String {
        let pairs = query.split('&').map(|pair| match pair.split_once('=') {
            Some((name, _))
                if SECRET_NAMES.iter().any(|word| name.to_ascii_lowercase().contains(word)) =>
            {
                format!("{name}={MASK}")
            }
            _ => pair.to_owned(),
        });
        self.mask_url_part(&pairs.collect::<Vec<_>>().join("&"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_in_any_spelling_and_words_are_spared() {
        let secrets = Secrets::default();
        secrets.add("top secret!");
        secrets.add("at");
        assert_eq!(
            secrets.mask_query("x=top+secret%21&api_key=wrong&y=1"),
            "x=***&api_key=***&y=1"
        );
        assert_eq!(secrets.mask_url_part("/status/at"), "/status/***");
        assert_eq!(secrets.mask_url_part("/a%20b"), "/a%20b");
    }
}
