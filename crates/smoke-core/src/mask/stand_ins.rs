//! What is shown in place of a private value.

use ring::hmac;

use super::Private;
use crate::salt::Salt;

pub const SECRET: &str = "[secret]";
pub const HOST: &str = "[host]";
/// Steam ids have 17 digits and players' ids nearly always 18 or 19.
pub const ID_DIGITS: usize = 15;

pub struct StandIns {
    salt: Salt,
    key: hmac::Key,
}

impl StandIns {
    pub fn new(salt: Salt) -> Self {
        Self { key: salt.key(), salt }
    }

    /// For a sentence, where nobody may take the mask for the value.
    pub fn in_text(&self, kind: Private, value: &str) -> String {
        match kind {
            Private::Credential => SECRET.to_owned(),
            Private::InviteCode => "[invite code]".to_owned(),
            Private::Name => {
                format!("[name-{}]", &self.salt.fingerprint(&value.to_lowercase())[..4])
            }
            Private::Address => HOST.to_owned(),
            Private::Id if value.bytes().all(|byte| byte.is_ascii_digit()) => self.number(value),
            Private::Id => self.scramble(value),
        }
    }

    /// For a field of JSON, where codes keep their format so that `diff` can compare it.
    pub fn in_field(&self, kind: Private, value: &str) -> String {
        match kind {
            Private::InviteCode if value.is_char_boundary(1) => {
                value[..1].to_owned() + &self.scramble(&value[1..])
            }
            _ => self.in_text(kind, value),
        }
    }

    /// A number must stay one where it stands in JSON without quotes.
    pub fn for_number(&self, kind: Private, digits: &str) -> String {
        if kind == Private::Credential { "9999".to_owned() } else { self.number(digits) }
    }

    /// Zero means "nobody" and stays. The first digit keeps a 19-digit id inside 64 bits.
    fn number(&self, digits: &str) -> String {
        if digits == "0" {
            return digits.to_owned();
        }
        let mut masked = self.scramble(digits);
        if masked.starts_with(['0', '9']) {
            masked.replace_range(..1, if digits.starts_with('1') { "2" } else { "1" });
        }
        masked
    }

    fn scramble(&self, value: &str) -> String {
        let seed = hmac::sign(&self.key, value.as_bytes());
        let noise = (0u32..).flat_map(|block| {
            let input = [seed.as_ref(), &block.to_be_bytes()].concat();
            hmac::sign(&self.key, &input).as_ref().to_vec()
        });
        let other = |letter: char, first: char, count: u32, noise: u8| {
            let place = (letter as u32).wrapping_sub(first as u32) % count;
            let shifted = (place + 1 + u32::from(noise) % (count - 1)) % count;
            char::from_u32(first as u32 + shifted).unwrap_or(first)
        };
        let mask = |(letter, noise)| match letter {
            '0'..='9' => other(letter, '0', 10, noise),
            'a'..='z' => other(letter, 'a', 26, noise),
            'A'..='Z' => other(letter, 'A', 26, noise),
            _ if letter.is_ascii() => letter,
            _ => other(letter, 'à', 23, noise),
        };
        value.chars().zip(noise).map(mask).collect()
    }
}
