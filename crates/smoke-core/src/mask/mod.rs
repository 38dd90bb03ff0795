//! Stage 4: keeps what is private out of everything that a run shows or writes.
//!
//! The checks have read true values. Here their verdicts, and what is recorded of the target,
//! become a [`Checked`], which is all that a report is given.

mod checked;
mod encodings;
mod json;
mod known;
mod log;
mod media;
mod played;
pub mod recording;
mod search;
mod settings;
mod shapes;
mod stand_ins;
#[cfg(test)]
mod tests;
mod text;

use parking_lot::Mutex;

pub use checked::{Checked, Judged};
use known::Known;
pub use media::{Media, MediaKind};
pub use played::{ContainerLog, Played};
use stand_ins::StandIns;

use crate::gather::{Content, Facts};
use crate::reach::{Budget, Exchange};
use crate::salt::Salt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Private {
    /// A key, password or token. Its mask shows neither its length nor anything derived from it.
    Credential,
    InviteCode,
    Name,
    Id,
    Address,
}

/// Accounts and aliases that lead nobody to a host. Masking them would only garble the log.
const COMMON_NAMES: [&str; 12] = [
    "admin", "debian", "docker", "farm", "game", "junimo", "root", "server", "stardew", "steam",
    "ubuntu", "user",
];
/// A SteamID64 is this plus the account's number.
const FIRST_STEAM_ID: u64 = 0x0110_0001_0000_0000;

pub struct Mask {
    stand_ins: StandIns,
    known: Mutex<Known>,
}

impl Mask {
    /// Equal values get equal masks under one `salt`.
    pub fn new(salt: Salt) -> Self {
        Self { stand_ins: StandIns::new(salt), known: Mutex::default() }
    }

    pub fn learn(&self, kind: Private, value: &str) {
        let value = value.trim();
        // The first letter of an invite code only tells the Steam form from the GOG one.
        let value = if kind == Private::InviteCode { value.get(1..).unwrap_or("") } else { value };
        if value.is_empty() || (kind == Private::Address && COMMON_NAMES.contains(&value)) {
            return;
        }
        self.known.lock().insert(value, kind, &self.stand_ins);
        let account = value.parse::<u64>().ok().and_then(|id| id.checked_sub(FIRST_STEAM_ID));
        if let Some(account) = account.filter(|it| (100_000..1 << 32).contains(it)) {
            self.learn(Private::Id, &account.to_string());
        }
    }

    fn learn_from_target(&self, kind: Private, value: &str) {
        if self.known.lock().has_room_for(value) {
            self.learn(kind, value);
        }
    }

    /// Learns the value of a deployment's variable, if its name says that it is private.
    pub fn learn_variable(&self, name: &str, value: &str) {
        const CREDENTIALS: [&str; 6] = ["KEY", "PASSWORD", "PASS", "TOKEN", "SECRET", "WEBHOOK"];
        if name == "STEAM_ACCOUNTS" {
            self.learn_json(value);
        } else if name == "STEAM_USERNAME" || name == "STEAM_USER" {
            self.learn(Private::Name, value);
        } else if name.rsplit('_').next().is_some_and(|last| CREDENTIALS.contains(&last)) {
            self.learn(Private::Credential, value);
        }
    }

    /// Learn from every target before masking any: one answer may name a player that another quotes.
    pub fn learn_facts(&self, facts: &Facts) {
        if let Some(deployment) = &facts.deployment {
            for container in deployment.sidecar.iter().chain([&deployment.server]) {
                for (name, value) in &container.env {
                    self.learn_variable(name, value);
                }
            }
        }
        for exchange in &facts.exchanges {
            self.learn_answer(exchange);
        }
        let Some(deployment) = &facts.deployment else { return };
        let saves = &deployment.saves;
        for content in saves.content.iter().chain(saves.fallback.iter().map(|(_, it)| it)) {
            let Content::Whole(farm) = content else { continue };
            for name in &farm.farmhands {
                self.learn_from_target(Private::Name, name);
            }
        }
        for text in deployment.files.values().flatten() {
            self.learn_json(text);
        }
        for container in deployment.sidecar.iter().chain([&deployment.server]) {
            self.learn_log(&container.log);
        }
    }

    fn learn_answer(&self, exchange: &Exchange) {
        let is_wanted = !is_part_of_the_build(exchange) && self.known.lock().has_room_for("");
        if let Some(answer) = exchange.answer().filter(|_| is_wanted) {
            self.learn_json(&answer.body);
        }
    }

    /// The answers to `diff`'s further questions. One that is too late for this is not recorded either.
    pub fn learn_probes(&self, facts: &Facts, budget: &Budget) {
        let exchanges = facts.probes.iter().map(|probe| &probe.exchange);
        for exchange in exchanges.filter(|it| !checked::is_too_late(it, budget)) {
            self.learn_answer(exchange);
        }
    }

    fn exchange(&self, exchange: &mut Exchange) {
        let mask_body = if is_part_of_the_build(exchange) { Self::constant } else { Self::json };
        let answer = match &mut exchange.outcome {
            Ok(answer) => answer,
            Err(failure) => return failure.detail = self.quoted(&failure.detail),
        };
        for (name, value) in &mut answer.headers {
            *value = match name.as_str() {
                "content-length" | "date" | "sec-websocket-accept" => continue,
                "set-cookie" | "authorization" => stand_ins::SECRET.to_owned(),
                "content-type"
                | "connection"
                | "upgrade"
                | "server"
                | "transfer-encoding"
                | "keep-alive"
                | "www-authenticate"
                | observations::FAKE_HEADER => self.constant(value),
                _ => self.quoted(value),
            };
            *name = self.constant(name);
        }
        answer.body = mask_body(self, &answer.body);
        answer.body.shrink_to_fit();
    }

    /// The last guard, for the whole text of a file: whether a key that cannot be a word is in it.
    pub fn shows_a_credential(&self, text: &str) -> bool {
        let search = self.known.lock().in_constants();
        search.hits(text).any(|(_, pattern)| !pattern.is_ordinary)
    }
}

/// These answers are the same for every farm. A `name` in them is that of a parameter or a method.
fn is_part_of_the_build(exchange: &Exchange) -> bool {
    let routes = ["/swagger/v1/swagger.json", "/diagnostics/handler-timing", "/docs"];
    routes.contains(&exchange.path.as_str()) && exchange.answer().is_some_and(|it| it.status == 200)
}
