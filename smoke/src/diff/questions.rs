//! What `diff` asks beyond the reads of `smoke run`, of the target and of the fake alike. All of it only reads.

use futures_util::{StreamExt, future::join_all, stream};

use super::sample;
use crate::budget::Budget;
use crate::gather::{Facts, READ_ROUTES};
use crate::reach::{Api, Exchange, Probe};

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
        Some(status) if !sample::is_boot_responder(status) => {
            ask(api, budget, facts.has_key, ROUNDS).await
        }
        _ => Vec::new(),
    }
}

pub(super) async fn ask(api: &Api, budget: &Budget, has_key: bool, rounds: usize) -> Vec<Probe> {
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
        sample::are_refused(asked.map(|probe| &probe.exchange))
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
