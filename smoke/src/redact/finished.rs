//! The second pass, over the whole text of a file that is about to be written.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::text::{Replacer, could_be_a_word, is_inside};
use super::{Private, Redactor};
use crate::report::escape;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("it would have shown {}", match .0 {
    Private::Credential => "a key, password or token",
    Private::InviteCode => "an invite code",
    Private::Name => "a player's or account's name",
    Private::Id => "a player's or account's id",
    Private::Address => "the host's address",
})]
pub struct Leak(pub Private);

/// Made once all is learnt, and used for every file of the run.
pub struct SecondPass {
    replacer: Replacer,
    encoded: Option<AhoCorasick>,
    kinds: Vec<Private>,
}

impl Redactor {
    pub fn second_pass(&self) -> SecondPass {
        let mut values = self.known.lock().values.clone();
        values.retain(|value, _| !could_be_a_word(value));
        let forms: BTreeMap<String, Private> = values
            .iter()
            .flat_map(|(value, kind)| encodings(value).into_iter().map(|form| (form, *kind)))
            .collect();
        SecondPass {
            replacer: Replacer::new(&values, &self.masks),
            encoded: AhoCorasick::new(forms.keys()).ok(),
            kinds: forms.into_values().collect(),
        }
    }
}

impl SecondPass {
    pub fn apply(&self, text: &str) -> Result<String, Leak> {
        let text = self.replacer.replace(text);
        let encoded = self.encoded.as_ref().ok_or(Leak(Private::Credential))?;
        let survivor =
            encoded.find_overlapping_iter(&text).find(|hit| !is_inside(&text, hit.range(), false));
        match survivor {
            Some(hit) => Err(Leak(self.kinds[hit.pattern()])),
            None => Ok(text),
        }
    }
}

fn encodings(value: &str) -> Vec<String> {
    let in_json = |text: &str| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let mut forms = vec![
        value.to_owned(),
        in_json(value),
        // A JSON body is itself a string in the recording.
        in_json(&in_json(value)),
        escape::markup(value),
        escape::markdown(value),
        url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
    ];
    // In base64 a value looks different at each of three offsets. Short ones would turn up in
    // any picture by chance.
    let whole_groups = |offset: usize| value.as_bytes()[offset..].as_chunks::<3>().0.concat();
    let in_base64 = (0..3).map(|offset| STANDARD_NO_PAD.encode(whole_groups(offset)));
    forms.extend(in_base64.filter(|form| form.len() >= 8));
    forms
}
