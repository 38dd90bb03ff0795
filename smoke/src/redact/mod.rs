//! Keeps what is private out of everything that a run shows or writes.
//!
//! The first pass masks each answer, log line and file before any check sees it. The second goes
//! over each finished file, and refuses one in which a known private value is still there.

mod encodings;
mod finished;
mod json;
mod known;
mod log;
mod mask;
mod search;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;

use parking_lot::Mutex;

pub use finished::{Leak, SecondPass};
use known::Known;
use mask::Masks;

use crate::reach::Exchange;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Private {
    /// A key, password or token. Its mask shows neither its length nor anything derived from it.
    Credential,
    InviteCode,
    Name,
    Id,
    Address,
}

/// 64 random hexadecimal digits.
pub fn random_token() -> String {
    let random = ring::rand::generate::<[u8; 32]>(&ring::rand::SystemRandom::new());
    mask::hex(&random.expect("the system gives random numbers").expose())
}

pub struct Redactor {
    masks: Masks,
    known: Mutex<Known>,
}

impl Redactor {
    /// Equal values get equal masks under one `salt`.
    pub fn new(salt: &[u8]) -> Self {
        Self { masks: Masks::new(salt), known: Mutex::default() }
    }

    pub fn learn(&self, kind: Private, value: &str) {
        let value = value.trim();
        // The first letter of an invite code only tells the Steam form from the GOG one.
        let value = if kind == Private::InviteCode { value.get(1..).unwrap_or("") } else { value };
        // An alias such as `server` leads nobody to the host, and masking it would garble the log.
        let is_public = kind == Private::Address && vocabulary::is_ordinary(value);
        if !value.is_empty() && !is_public {
            self.known.lock().insert(value, kind, &self.masks);
        }
    }

    fn learn_from_target(&self, kind: Private, value: &str) {
        if self.known.lock().has_room_for(value) {
            self.learn(kind, value);
        }
    }

    /// Learns the value of a deployment's variable, if its name says that it is private.
    pub fn learn_variable(&self, name: &str, value: &str) {
        const CREDENTIALS: [&str; 5] = ["KEY", "PASSWORD", "PASS", "TOKEN", "SECRET"];
        if name == "STEAM_ACCOUNTS" {
            self.learn_json(value);
        } else if name == "STEAM_USERNAME" || name == "STEAM_USER" {
            self.learn(Private::Name, value);
        } else if name.rsplit('_').next().is_some_and(|last| CREDENTIALS.contains(&last)) {
            self.learn(Private::Credential, value);
        }
    }

    /// Stands for `value` in comparisons between runs, without showing it.
    pub fn fingerprint(&self, value: &str) -> String {
        self.masks.fingerprint(value)
    }

    /// Learn from all of a deployment's answers first: one may name a player that another quotes.
    pub fn learn_exchange(&self, exchange: &Exchange) {
        if let Some(answer) = exchange.answer().filter(|_| !names_code(exchange)) {
            self.learn_json(&answer.body);
        }
    }

    pub fn mask_exchange(&self, exchange: &mut Exchange) {
        let mask_body = if names_code(exchange) { Self::mask_text } else { Self::mask_json };
        let answer = match &mut exchange.outcome {
            Ok(answer) => answer,
            Err(failure) => return failure.detail = self.mask_text(&failure.detail),
        };
        for (name, value) in &mut answer.headers {
            match name.as_str() {
                "content-length" | "content-type" | "date" | "sec-websocket-accept" => {}
                "set-cookie" | "authorization" => *value = mask::HIDDEN.to_owned(),
                _ => *value = self.mask_text(value),
            }
        }
        answer.body = mask_body(self, &answer.body);
    }
}

/// In these answers a `name` is that of a parameter or a method, and nobody's own.
fn names_code(exchange: &Exchange) -> bool {
    ["/swagger/v1/swagger.json", "/diagnostics/handler-timing"].contains(&exchange.path.as_str())
}
