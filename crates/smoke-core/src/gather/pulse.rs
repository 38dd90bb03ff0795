//! Whether what the API says is current. A cache, a night and a freeze all leave it standing.

use jiff::Timestamp;

use super::views::{Health, Status};
use super::{Facts, NotChecked};
use crate::reach::Budget;
use crate::reach::{Api, Exchange, Service};
use crate::text::{Text, text};

const REQUEST_ID: &str = "x-request-id";
/// Stands for the echo of the very id that was sent, which keeps recordings comparable.
const OWN_ECHO: &str = "this-request";
/// The server takes a snapshot each second, and calls itself frozen after five.
pub const MAX_FRESH_SECONDS: i64 = 5;

/// The server echoes a request's id, and a cache cannot.
pub(super) async fn ask_health(api: &Api, budget: &Budget) -> Exchange {
    let id = format!("smoke-{}", Timestamp::now().as_nanosecond());
    let headers = vec![(REQUEST_ID, &*id), ("cache-control", "no-cache")];
    let mut exchange = api.get_with(budget, "/health", headers).await;
    let headers = exchange.outcome.iter_mut().flat_map(|answer| &mut answer.headers);
    for (_, echo) in headers.filter(|(name, echo)| name == REQUEST_ID && *echo == id) {
        *echo = OWN_ECHO.into();
    }
    exchange
}

/// The server's clock may have jumped between `/status` and `/health`. Asked after both, only a
/// cache's `/status` is still old.
pub async fn rule_out_a_clock_jump(api: &Api, budget: &Budget, facts: &mut Facts) {
    let is_old = |age: Option<i64>| age > Some(MAX_FRESH_SECONDS);
    if is_old(facts.status_age()) && !is_old(facts.snapshot_age()) {
        let again = api.get(budget, "/status").await;
        facts.exchanges.extend(again.json::<Status>().is_ok().then_some(again));
    }
}

pub(super) fn snapshot_age(exchange: &Exchange) -> Option<i64> {
    Some(number(exchange, "x-snapshot-age-ms")? / 1000)
}

fn number(exchange: &Exchange, header: &str) -> Option<i64> {
    exchange.answer()?.header(header)?.parse().ok()
}

impl Facts {
    /// Whether the latest `/health` is known to be no cache's: by its echo, or because ticks were added.
    pub fn is_health_current(&self) -> bool {
        let Ok(latest) = self.exchange("/health") else { return false };
        if number(latest, "age").is_some_and(|age| age > MAX_FRESH_SECONDS) {
            return false;
        }
        let ticks = |it: &Exchange| it.json::<Health>().ok().map(|health| health.tick_count);
        let first = self.all(Service::Server, "/health").find_map(ticks);
        latest.answer().and_then(|it| it.header(REQUEST_ID)) == Some(OWN_ECHO)
            || ticks(latest) > first
    }

    /// For how many seconds the server has taken no snapshot, by its own word.
    pub fn snapshot_age(&self) -> Option<i64> {
        snapshot_age(self.exchange("/status").ok()?)
    }

    /// The age of the latest `/status` in seconds, with any that a cache has added.
    pub fn status_age(&self) -> Option<i64> {
        let status = self.exchange("/status").ok()?;
        let by_the_servers_clock = || {
            let taken: Timestamp = self.status().ok()?.last_updated?.parse().ok()?;
            let now: Timestamp = self.health().ok()?.timestamp?.parse().ok()?;
            let health = self.exchange("/health").ok()?;
            let between = (health.started_ms + health.elapsed_ms).saturating_sub(status.started_ms);
            Some(now.duration_since(taken).as_secs() - between as i64 / 1000)
        };
        self.snapshot_age().max(number(status, "age")).max(by_the_servers_clock())
    }

    /// While the day changes no snapshot is taken, so `/status` goes on showing the evening.
    pub fn is_snapshot_held_by_the_night(&self) -> bool {
        self.health().is_ok_and(|health| health.game_available == Some(false))
            && self.status_age().is_some_and(|age| age > MAX_FRESH_SECONDS)
    }

    /// Keeps a check from taking a default for something that the server said.
    pub fn require(&self, path: &'static str, fields: &[&'static str]) -> Result<(), NotChecked> {
        let body: serde_json::Value = self.read(path)?;
        let failed = body["failedFields"].as_array().into_iter().flatten();
        let is_unread = |field: &&str| {
            body[field].is_null()
                || failed.clone().any(|it| it == field || it == "gameThreadTimeout")
        };
        let unread = Text::join(fields.iter().copied().filter(is_unread), ", ");
        if unread.is_empty() {
            return Ok(());
        }
        Err(text!("GET {path} does not give {unread}", path, unread).into())
    }
}
