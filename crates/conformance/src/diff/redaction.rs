//! The masks in a recording. A player or a key may be called like any word of the server's, and
//! is then masked there too.

use regex_lite::{Regex, escape};
use serde_json::{Map, Value};

use super::sample::Seen;

const MASKS: &str = r"\[(?:secret|host|user|id|e-mail|invite code|name-[0-9a-f]{4})\]";
const MAX_NAMES: usize = 100;
/// Longer than any name, and than any constant text of the fake.
const MAX_TEXT_BYTES: usize = 1000;

pub struct Redaction(Regex);

impl Redaction {
    /// In a recording of format 1, a name's mask may be plain letters.
    pub fn of(seen: &Seen) -> Self {
        let mut names = Vec::new();
        for list in ["farmhands", "players"] {
            let all = seen.value(&format!("GET /{list}"), &format!("/{list}")).unwrap_or_default();
            let all = all.as_array().into_iter().flatten().filter_map(|it| it["name"].as_str());
            let plain =
                all.filter(|it| (3..MAX_TEXT_BYTES).contains(&it.len()) && !it.starts_with('['));
            names.extend(plain.take(MAX_NAMES).map(escape));
        }
        names.sort_by_key(|name| usize::MAX - name.len());
        names.push(MASKS.into());
        Self(Regex::new(&names.join("|")).expect("the names are few, short and escaped"))
    }

    pub fn is_in(&self, text: &str) -> bool {
        text.len() <= MAX_TEXT_BYTES && self.0.is_match(text)
    }

    /// Whether `real` may have been `fake` before it was masked.
    pub fn is_same(&self, fake: &str, real: &str) -> bool {
        if fake == real || !self.is_in(real) {
            return fake == real;
        }
        let pattern = self.0.split(real).map(escape).collect::<Vec<_>>().join(".+");
        Regex::new(&format!("^{pattern}$")).is_ok_and(|it| it.is_match(fake))
    }

    /// Gives each field whose name a credential has masked the one of `names` that it lacks.
    pub fn restore_names<'a>(
        &self,
        object: &mut Map<String, Value>,
        names: impl Iterator<Item = &'a String>,
    ) {
        for name in names {
            let is_it = |key: &String| key.contains("[secret]") && self.is_same(name, key);
            if !object.contains_key(name)
                && let Some((index, key)) = object.keys().enumerate().find(|(_, key)| is_it(key))
            {
                let value = object.shift_remove(&key.clone()).unwrap_or_default();
                object.shift_insert(index, name.clone(), value);
            }
        }
    }
}

/// Whether a mask stands anywhere in a text of any length.
pub fn has_a_mask(text: &str) -> bool {
    Regex::new(MASKS).expect("it is a pattern").is_match(text)
}
