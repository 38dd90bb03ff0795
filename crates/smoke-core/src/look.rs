//! Looks at one deployment, and does to it what the flags ask for.

use crate::gather::{self, Found};
use crate::judge::Extra;
use crate::options::Screenshots;
use crate::reach::{Api, Budget, Exchange, FailureKind, Host, Service, Unreached};
use crate::visit::{Seen, Visit};
use crate::write::write;

pub async fn over_http(visit: &Visit<'_>, url: &url::Url) -> Seen {
    let api = Api::at(Service::Server, url.clone()).behind(&visit.shared.options.proxy);
    let (key, budget) = (visit.shared.options.api_key.as_deref(), visit.budget.with_reserve());
    let (api, mut seen) = (api.with_key(key), visit.nothing_seen(None));
    seen.facts.has_key = key.is_some();
    let game_port = visit.shared.options.joining().ask_at(url, &budget);
    (seen.facts.exchanges, seen.facts.game_port) =
        tokio::join!(gather::read_api(&api, &budget), game_port);
    seen.facts.is_key_displaced = api.is_key_displaced();
    match &seen.facts.exchanges[0].outcome {
        Err(it) if !matches!(it.kind, FailureKind::TooLarge | FailureKind::Malformed) => {
            seen.facts.unreached = Some(Unreached::Connection(it.clone()));
        }
        _ => go_further(visit, &mut seen, &api, &budget).await,
    }
    // What was read from a host that went away meanwhile would blame the wrong thing.
    if seen.facts.unreached.is_none()
        && seen.facts.exchanges.iter().any(Exchange::is_unanswered)
        && api.get(&visit.budget, "/health").await.is_unanswered()
    {
        seen.facts.unreached = Some(Unreached::Disconnected);
    }
    seen
}

pub async fn deployment(visit: &Visit<'_>, host: &Host, found: &Found, budget: &Budget) -> Seen {
    let mut seen = Seen { name: Some(found.name.clone()), ..visit.nothing_seen(None) };
    let options = visit.shared.options;
    let state = options.disposable.is_none().then_some(&visit.shared.state);
    let (read, game_port) = tokio::join!(
        gather::read_deployment(host, found, options.api_key.as_deref(), state, budget),
        options.joining().ask_on(host, found, budget)
    );
    seen.facts.game_port = game_port;
    match read {
        Err(failure) => seen.facts.unreached = Some(Unreached::Docker(failure)),
        Ok((deployment, exchanges, api)) => {
            seen.facts.has_key = deployment.server.variable("API_KEY").is_some();
            seen.facts.own_copy = gather::OwnCopy::of(&deployment, &visit.shared.state);
            (seen.facts.deployment, seen.facts.exchanges) = (Some(deployment), exchanges);
            if let Some(api) = api {
                go_further(visit, &mut seen, &api, budget).await;
            }
            if let Some(deployment) = seen.facts.deployment.as_ref().filter(|_| options.probe) {
                seen.facts.further = gather::Further::read(&host.engine, deployment, budget).await;
                if let (Some(client), None) = (&found.client, &options.client) {
                    seen.facts.probes.extend(gather::ask_client(host, client, budget).await);
                }
            }
        }
    }
    seen
}

/// What only a flag asks for: `--watch`, `--write` and screenshots.
async fn go_further(visit: &Visit<'_>, seen: &mut Seen, api: &Api, budget: &Budget) {
    let options = visit.shared.options;
    let is_online = seen.facts.status().is_ok_and(|status| status.is_online);
    let Seen { facts, extras, .. } = seen;
    if is_online && options.screenshots == Screenshots::All {
        extras.screenshot(api, budget, Extra::ScreenshotStart).await;
    }
    if let Some(length) = options.watch.filter(|_| facts.status().is_ok()) {
        visit.emit("wait", format!("watching for {} s", length.as_secs()));
        facts.exchanges.extend(gather::watch(api, budget, length).await);
    } else if !options.probe {
        gather::look_again(api, budget, facts).await;
    }
    if options.probe {
        facts.probes = gather::probes::ask_target(api, budget, facts).await;
        if let Some(url) = &options.client {
            let client = Api::at(Service::Client, url.clone());
            facts.probes.extend(gather::probes::ask_client(&client, budget).await);
        }
    } else {
        gather::rule_out_a_clock_jump(api, budget, facts).await;
    }
    if options.write {
        write(visit, api, budget, facts, extras).await;
    }
    if is_online && options.screenshots != Screenshots::None {
        extras.screenshot(api, budget, Extra::ScreenshotDone).await;
    }
}
