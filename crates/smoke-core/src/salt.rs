//! Lets private values be compared between runs without being kept or shown.

use ring::hmac;
use serde::{Deserialize, Serialize};

/// With it, a guessed name could be tested against its mask, so it stays in the state folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Salt(String);

impl Salt {
    pub fn random() -> Self {
        Self(random_token())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn key(&self) -> hmac::Key {
        hmac::Key::new(hmac::HMAC_SHA256, self.0.as_bytes())
    }

    /// 16 hexadecimal digits.
    pub fn fingerprint(&self, value: &str) -> String {
        hex(&hmac::sign(&self.key(), value.as_bytes()).as_ref()[..8])
    }
}

impl From<String> for Salt {
    fn from(text: String) -> Self {
        Self(text)
    }
}

/// 64 random hexadecimal digits.
pub fn random_token() -> String {
    let random = ring::rand::generate::<[u8; 32]>(&ring::rand::SystemRandom::new());
    hex(&random.expect("the system gives random numbers").expose())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
