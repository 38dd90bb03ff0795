//! What `diff` asks beyond the reads of `smoke run`, of the target and of the fake alike. All of it only reads.

use futures_util::{StreamExt, future::join_all, stream};
use serde_json::Value;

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
/// One answer alone could not tell a change from a hiccup.
const ROUNDS: usize = 2;
const AT_ONCE: usize = 4;

pub async fn ask_target(api: &Api, budget: &Budget, facts: &Facts) -> Vec<Probe> {
    match facts.exchange("/status").ok().and_then(Exchange::answer) {
        Some(status) if !is_boot_responder(status) => ask(api, budget, facts.has_key, ROUNDS).await,
        _ => Vec::new(),
    }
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
    let body: Value = serde_json::from_str(&status.body).unwrap_or_default();
    let gives_phase = body.get("phase").is_some() && body.get("playerCount").is_none();
    gives_phase || (status.status == 401 && status.header("date").is_none())
}
