//! Masks that keep a value's format: a digit stays a digit, a capital a capital.

use ring::hmac;

use super::Private;

pub const HIDDEN: &str = "[secret]";

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub struct Masks(hmac::Key);

impl Masks {
    pub fn new(salt: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, salt))
    }

    pub fn fingerprint(&self, value: &str) -> String {
        hex(&hmac::sign(&self.0, value.as_bytes()).as_ref()[..8])
    }

    pub fn of(&self, kind: Private, value: &str) -> String {
        let is_number = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit());
        match kind {
            // A number must stay one where it stands in JSON without quotes.
            Private::Credential if is_number => "9999".to_owned(),
            Private::Credential => HIDDEN.to_owned(),
            Private::Address => "[host]".to_owned(),
            _ if is_number => self.number(value),
            _ => self.scramble(value),
        }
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
        let seed = hmac::sign(&self.0, value.as_bytes());
        let noise = (0u32..).flat_map(|block| {
            let input = [seed.as_ref(), &block.to_be_bytes()].concat();
            hmac::sign(&self.0, &input).as_ref().to_vec()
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
