//! Asks the server's API. Every request here only reads.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use tokio::time::Instant;

use super::pulse::{MAX_FRESH_SECONDS, ask_health, snapshot_age};
use super::views::{Health, Status};
use crate::reach::Budget;
use crate::reach::{Api, Exchange, FailureKind};

pub const READ_ROUTES: [&str; 12] = [
    "/health",
    "/stats",
    "/settings",
    "/players",
    "/farmhands",
    "/cabins",
    "/auth",
    "/rendering",
    "/invite-code",
    "/diagnostics/state",
    "/diagnostics/handler-timing",
    "/swagger/v1/swagger.json",
];

const SAMPLE_EVERY: Duration = Duration::from_secs(2);
/// A later build's boot responder leaves the port closed for a moment between two requests.
const RESPONDER_GAP: Duration = Duration::from_millis(200);

pub(super) async fn get_past_a_gap(api: &Api, budget: &Budget, path: &str) -> Exchange {
    let first = api.get(budget, path).await;
    let refused = matches!(&first.outcome, Err(failure) if failure.kind == FailureKind::Refused);
    if refused && budget.pause(RESPONDER_GAP).await.is_ok() {
        return api.get(budget, path).await;
    }
    first
}

/// Asks for `/status`, and for the rest only if the server's own mod answered that.
pub async fn read_api(api: &Api, budget: &Budget) -> Vec<Exchange> {
    read_routes(api, budget, api.websocket(budget)).await
}

/// As [`read_api`], for a server whose mod has answered already and whose key is not in doubt. The
/// WebSocket takes two round trips, so it does not wait for `/status`.
pub(super) async fn read_known_api(api: &Api, budget: &Budget) -> Vec<Exchange> {
    let websocket = api.websocket(budget).shared();
    tokio::join!(read_routes(api, budget, websocket.clone()), websocket).0
}

async fn read_routes(
    api: &Api,
    budget: &Budget,
    websocket: impl Future<Output = Exchange>,
) -> Vec<Exchange> {
    let status = get_past_a_gap(api, budget, "/status").await;
    let is_the_mod = status.json::<Status>().is_ok_and(|status| status.phase.is_none());
    let world = status.json::<Status>().ok().filter(|status| status.is_online).map(|it| it.world);
    // The diagnostics run on the game thread. At night that would take a snapshot, which the
    // server avoids as unsafe, and which would hide how long the night has lasted.
    let is_standing = snapshot_age(&status).is_some_and(|age| age > MAX_FRESH_SECONDS);
    let routes = READ_ROUTES.into_iter().filter(|it| !is_standing || *it != "/diagnostics/state");
    let mut exchanges = vec![status];
    if let Some(path) = world.as_ref().and_then(super::lasting::question) {
        exchanges.push(api.get(budget, path).await);
    }
    if is_the_mod {
        let reads = join_all(routes.map(async |path| match path {
            "/health" => ask_health(api, budget).await,
            _ => api.get(budget, path).await,
        }));
        let (reads, websocket) = tokio::join!(reads, websocket);
        exchanges.extend(reads);
        exchanges.push(websocket);
    }
    exchanges
}

/// Samples the world for `length`. It stops at the first request that gets no answer.
pub async fn watch(api: &Api, budget: &Budget, length: Duration) -> Vec<Exchange> {
    let end = Instant::now() + length;
    let mut samples = Vec::new();
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        if budget.pause(left.min(SAMPLE_EVERY)).await.is_err() {
            break;
        }
        let pair = [api.get(budget, "/status").await, ask_health(api, budget).await];
        // A sample that the run itself cut short says nothing about the server.
        if budget.left().is_zero() || budget.is_interrupted() {
            break;
        }
        let answered = pair.iter().all(|exchange| exchange.outcome.is_ok());
        // The diagnostics need the game thread, and tell something only about players.
        let is_played = pair[0].json::<Status>().is_ok_and(|it| it.world.is_played())
            && pair[1]
                .json::<Health>()
                .is_ok_and(|it| it.doubt().is_none() && it.game_available != Some(false));
        samples.extend(pair);
        if is_played {
            let state = api.get(budget, "/diagnostics/state").await;
            samples.extend(state.outcome.is_ok().then_some(state));
        }
        if !answered {
            break;
        }
    }
    samples
}
