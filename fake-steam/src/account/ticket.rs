//! Encrypted app tickets, and their cache on disk.

use super::Account;
use crate::steam::{GAME_APP, SteamId, Verdict};
use base64::prelude::{BASE64_STANDARD, Engine};
use dotnet::{Exception, date_time_offset};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::time::Duration;

const CACHE: &str = "app-ticket.json";
const CACHE_LIFE: SignedDuration = SignedDuration::from_mins(10);
const TIMEOUT: Duration = Duration::from_secs(30);
const NOT_BASE64: &str = "The input is not a valid Base-64 string as it contains a non-base 64 character, more than two padding characters, or an illegal character among the padding characters.";

pub struct Ticket {
    pub base64: String,
    pub source: &'static str,
    pub sha8: String,
    pub length: usize,
}

#[derive(Serialize, Deserialize)]
struct Cached {
    ticket: String,
    #[serde(skip_deserializing)]
    steam_id: String,
    fetched_at: String,
}

impl Account {
    pub async fn app_ticket(&self, request_id: Option<&str>) -> Result<Ticket, Exception> {
        let owner = self.require_login()?;
        let _turn = self.ticket_turn.lock().await;
        let (bytes, source, age) = match self.cached_ticket() {
            Some((base64, age)) => {
                let bytes = BASE64_STANDARD
                    .decode(base64)
                    .map_err(|_| Exception::of("System.FormatException", NOT_BASE64))?;
                self.log("Using cached app ticket");
                (bytes, "cached", age)
            }
            None => (self.fetch_ticket(owner, request_id).await?, "fresh", SignedDuration::ZERO),
        };
        let sha8 = Sha256::digest(&bytes)[..4].iter().map(|byte| format!("{byte:02x}")).collect();
        let ticket =
            Ticket { base64: BASE64_STANDARD.encode(&bytes), source, sha8, length: bytes.len() };
        self.context.keep_secret(&ticket.base64);
        self.context.logger.event(
            "app_ticket_served",
            request_id,
            json!({
                "accountIndex": self.index, "source": source, "ageMs": age.as_millis() as i64,
                "sha8": ticket.sha8, "ticketLengthBytes": ticket.length,
            }),
        );
        Ok(ticket)
    }

    /// The ticket and its age. Any flaw in the file means that there is none.
    fn cached_ticket(&self) -> Option<(String, SignedDuration)> {
        let cached: Cached = serde_json::from_slice(&self.store.read(CACHE)?.ok()?).ok()?;
        let age =
            self.context.steam.now().duration_since(cached.fetched_at.parse::<Timestamp>().ok()?);
        (age <= CACHE_LIFE).then_some((cached.ticket, age))
    }

    async fn fetch_ticket(
        &self,
        owner: SteamId,
        request_id: Option<&str>,
    ) -> Result<Vec<u8>, Exception> {
        let fail = |reason: &str, exception: Exception| {
            let data = json!({ "accountIndex": self.index, "reason": reason });
            self.context.logger.event("app_ticket_failed", request_id, data);
            Err(exception)
        };
        self.log(format!("Requesting encrypted app ticket for {GAME_APP}..."));
        match self.context.steam.issue_ticket(owner) {
            Verdict::Granted(bytes) if bytes.is_empty() => {
                let cause = "Encrypted app ticket is empty";
                self.log(cause);
                fail(cause, Exception::new(cause))
            }
            Verdict::Granted(bytes) => {
                self.log(format!(
                    "Encrypted app ticket received: {} bytes for app {GAME_APP}",
                    bytes.len()
                ));
                self.log(format!("Encrypted app ticket obtained ({} bytes)", bytes.len()));
                let cached = Cached {
                    ticket: BASE64_STANDARD.encode(&bytes),
                    steam_id: owner.to_string(),
                    fetched_at: date_time_offset(self.context.steam.now()),
                };
                // The real sidecar shrugs off a cache that it cannot write.
                self.store.write(CACHE, &cached).ok();
                Ok(bytes)
            }
            Verdict::Refused(result) => {
                self.log(format!("Encrypted app ticket failed: {result}"));
                let cause = format!("Failed to get encrypted app ticket: {result}");
                fail(&cause, Exception::new(&cause))
            }
            Verdict::Unanswered => {
                self.context.sleep(TIMEOUT).await;
                fail(
                    "TIMEOUT",
                    Exception::of(
                        "System.TimeoutException",
                        "Timed out waiting for encrypted app ticket",
                    ),
                )
            }
        }
    }
}
