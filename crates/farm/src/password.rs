//! The server password, in a form that cannot be printed or stored by accident.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// What dumps and records hold in the password's place. A replayed farm has it as its password.
pub const STAND_IN: &str = "<password>";

#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Password(String);

impl Password {
    /// An empty `SERVER_PASSWORD` turns the protection off.
    pub fn new(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self(text.to_owned()))
    }

    pub fn matches(&self, attempt: &str) -> bool {
        self.0 == attempt
    }

    /// The text with the stand-in wherever the password stood, unless as part of a longer word.
    pub fn conceal_in(&self, text: &str) -> String {
        let (mut concealed, mut copied) = (String::new(), 0);
        for (start, found) in text.match_indices(&self.0) {
            let end = start + found.len();
            if !text[..start].ends_with(char::is_alphanumeric)
                && !text[end..].starts_with(char::is_alphanumeric)
            {
                concealed.extend([&text[copied..start], STAND_IN]);
                copied = end;
            }
        }
        concealed + &text[copied..]
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(STAND_IN)
    }
}

impl Serialize for Password {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(STAND_IN)
    }
}
