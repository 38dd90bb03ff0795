//! What `diff` asks beyond the reads of `smoke run`, of the target and of the fake alike. All of it only reads.

use futures_util::{StreamExt, future::join_all, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::api::get_past_a_gap;
use super::{Facts, READ_ROUTES};
use crate::reach::Budget;
use crate::reach::{Answer, Api, Exchange, Probe, Service};

const MORE_ROUTES: [&str; 7] = [
    "/status",
    "/docs",
    "/docs/no-such-page",
    "/wait/status?timeout=1000",
    "/wait/players?timeout=1000",
    "/wait/farmhands?timeout=1000",
    "/wait/health?timeout=1000",
];
/// The client's other reads hold chat or exceptions, or wait for its game thread.
const CLIENT_ROUTES: [&str; 7] =
    ["/ping", "/health", "/stats", "/status", "/menu", "/connection", "/no-such-page"];
/// One answer alone could not tell a change from a hiccup.
const ROUNDS: usize = 2;
const AT_ONCE: usize = 4;

pub async fn ask_target(api: &Api, budget: &Budget, facts: &Facts) -> Vec<Probe> {
    match facts.exchange("/status").ok().and_then(Exchange::answer) {
        Some(status) if is_boot_responder(status) => {
            ask_responder(api, budget, facts.has_key).await
        }
        Some(_) => ask(api, budget, facts.has_key, ROUNDS).await,
        None => Vec::new(),
    }
}

/// One by one, as it serves one connection at a time.
pub async fn ask_responder(api: &Api, budget: &Budget, has_key: bool) -> Vec<Probe> {
    let (stranger, mut probes) = (api.clone().with_key(None), Vec::new());
    for &(api, keyless) in &[(api, false), (&stranger, true)][..1 + usize::from(has_key)] {
        for path in ["/status", "/health"].repeat(ROUNDS) {
            probes.push(Probe { keyless, exchange: get_past_a_gap(api, budget, path).await });
        }
    }
    probes
}

pub async fn ask_client(api: &Api, budget: &Budget) -> Vec<Probe> {
    let get = async |path| Probe { keyless: false, exchange: api.get(budget, path).await };
    join_all(CLIENT_ROUTES.repeat(ROUNDS).into_iter().map(get)).await
}

pub async fn ask(api: &Api, budget: &Budget, has_key: bool, rounds: usize) -> Vec<Probe> {
    let stranger = api.clone().with_key(None);
    let askers = [(api, false), (&stranger, true)];
    let paths =
        || std::iter::repeat_n(READ_ROUTES.into_iter().chain(MORE_ROUTES), rounds).flatten();
    let gets = askers[..1 + usize::from(has_key)]
        .iter()
        .flat_map(|&(api, keyless)| paths().map(move |path| (api, keyless, path)));
    let get = async |(api, keyless, path): (&Api, bool, &str)| Probe {
        keyless,
        exchange: api.get(budget, path).await,
    };
    let mut probes: Vec<_> = stream::iter(gets).map(get).buffered(AT_ONCE).collect().await;

    let are_refused = |keyless| {
        let asked = probes.iter().filter(|probe| probe.keyless == keyless);
        are_refused(asked.map(|probe| &probe.exchange))
    };
    let is_locked_out = are_refused(false);
    let needs_key = is_locked_out || are_refused(true);
    let mut talks: Vec<(bool, &[&str])> = Vec::new();
    talks.extend(needs_key.then_some((false, &["auth refused"][..])));
    if !is_locked_out {
        talks.push((needs_key, if needs_key { &["auth", "ping"] } else { &["ping"] }));
    }
    let talks = talks.repeat(rounds).into_iter();
    let (handshakes, replies) = tokio::join!(
        join_all((0..rounds).map(|_| api.websocket(budget))),
        join_all(talks.map(|(show_key, names)| api.converse(budget, show_key, names)))
    );
    let exchanges = handshakes.into_iter().chain(replies.into_iter().flatten());
    probes.extend(exchanges.map(|exchange| Probe { keyless: false, exchange }));
    probes
}

pub fn is_guardable(exchange: &Exchange) -> bool {
    exchange.service == Service::Server && exchange.method != "WS" && exchange.path != "/ws"
}

/// Whether the server wanted a key that these requests lacked. One route alone may just have changed.
pub fn are_refused<'a>(exchanges: impl Iterator<Item = &'a Exchange>) -> bool {
    let answers = exchanges.filter(|it| is_guardable(it)).filter_map(Exchange::answer);
    let (refused, others): (Vec<_>, Vec<_>) =
        answers.partition(|answer| matches!(answer.status, 401 | 403));
    refused.len() > others.len()
}

/// A later build's start script, which sends nothing but the framing and the type.
pub fn is_boot_responder(status: &Answer) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Body {
        phase: Option<IgnoredAny>,
        player_count: Option<IgnoredAny>,
    }
    let body = serde_json::from_str(&status.body);
    let gives_phase = matches!(body, Ok(Body { phase: Some(_), player_count: None }));
    gives_phase || (status.status == 401 && status.header("date").is_none())
}
