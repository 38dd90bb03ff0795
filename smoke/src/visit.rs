//! One target, from the first connection to its verdicts.

use futures_util::future::join_all;

use crate::budget::Budget;
use crate::events::Events;
use crate::exercise::{self, Extras};
use crate::gather::{self, Facts, Found, Machine, Via};
use crate::mask::{Judged, Mask, Private};
use crate::memory::{OldBaselines, Present};
use crate::options::{Options, Screenshots};
use crate::reach::{Address, Api, Exchange, FailureKind, Host, Service, Target, Unreached};
use crate::state::StateDir;

/// What all of a run's visits share.
pub(crate) struct Shared<'a> {
    pub options: &'a Options,
    pub started: jiff::Timestamp,
    pub mask: Mask,
    pub events: Events,
    pub state: StateDir,
    pub old_baselines: Option<OldBaselines>,
}

pub(crate) struct Visit<'a> {
    pub shared: &'a Shared<'a>,
    pub target: &'a Target,
    pub label: String,
    pub budget: Budget,
}

/// Facts that are not yet judged.
pub(crate) struct Seen {
    /// The deployment's name.
    pub name: Option<String>,
    pub facts: Facts,
    pub extras: Extras,
}

impl Visit<'_> {
    pub async fn run(&self) -> Vec<Judged> {
        let mut address = self.target.identity();
        self.emit("connect_started", "connecting");
        let (seen, present) = match &self.target.address {
            Address::Http(url) => {
                let present = Present { deployments: vec![String::new()], ..Present::default() };
                (vec![self.over_http(url).await], present)
            }
            Address::Docker => {
                let host = self.docker_cli_host(&self.budget).await;
                address = host.as_ref().ok().and_then(|it| it.remote.clone()).unwrap_or(address);
                self.on_host(host).await
            }
            Address::Ssh(ssh) => self.on_host(Host::over_ssh(ssh, &self.budget).await).await,
        };
        match seen.iter().find_map(|seen| seen.facts.unreached.as_ref()) {
            Some(Unreached::Disconnected) => self.emit("host_disconnected", "the host dropped"),
            Some(Unreached::Docker(_)) => self.emit("docker_preflight_failed", "no Docker"),
            Some(_) => self.emit("connect_failed", "not reached"),
            None => {}
        }
        self.assess(seen, &address, &present)
    }

    pub async fn docker_cli_host(&self, budget: &Budget) -> Result<Host, Unreached> {
        let Shared { options, mask, .. } = self.shared;
        Host::of_docker_cli(&options.ssh_files, budget, |name| mask.learn(Private::Address, name))
            .await
    }

    pub fn emit(&self, event: &'static str, detail: impl Into<String>) {
        self.shared.events.emit(event, &self.label, detail);
    }

    pub fn nothing_seen(&self, unreached: Option<Unreached>) -> Seen {
        let via = match self.target.address {
            Address::Http(_) => Via::Http,
            Address::Docker => Via::Docker,
            Address::Ssh(_) => Via::Ssh,
        };
        let (lan, started) = (self.shared.options.lan, self.shared.started);
        let boot_limit = self.shared.options.boot_limit;
        let facts = Facts { via, lan, boot_limit, started, unreached, ..Facts::default() };
        Seen { name: None, facts, extras: Extras::default() }
    }

    async fn over_http(&self, url: &url::Url) -> Seen {
        let api = Api::at(Service::Server, url.clone());
        let (key, budget) = (self.shared.options.api_key.as_deref(), self.budget.with_reserve());
        let (api, mut seen) = (api.with_key(key), self.nothing_seen(None));
        seen.facts.has_key = key.is_some();
        let game_port = self.shared.options.joining().ask_at(url, &budget);
        (seen.facts.exchanges, seen.facts.game_port) =
            tokio::join!(gather::read_api(&api, &budget), game_port);
        match &seen.facts.exchanges[0].outcome {
            Err(it) if !matches!(it.kind, FailureKind::TooLarge | FailureKind::Malformed) => {
                seen.facts.unreached = Some(Unreached::Connection(it.clone()));
            }
            _ => self.go_further(&mut seen, &api, &budget).await,
        }
        // What was read from a host that went away meanwhile would blame the wrong thing.
        if seen.facts.unreached.is_none()
            && seen.facts.exchanges.iter().any(Exchange::is_unanswered)
            && api.get(&self.budget, "/health").await.is_unanswered()
        {
            seen.facts.unreached = Some(Unreached::Disconnected);
        }
        seen
    }

    async fn on_host(&self, host: Result<Host, Unreached>) -> (Vec<Seen>, Present) {
        let not_reached =
            |unreached| (vec![self.nothing_seen(Some(unreached))], Present::default());
        let host = match host {
            Ok(host) => host,
            Err(unreached) => return not_reached(unreached),
        };
        if matches!(self.target.address, Address::Ssh(_)) {
            self.emit("ssh_preflight", "logged in");
        }
        let budget = self.budget.with_reserve();
        let (mut all, present) = self.deployments(&host, &budget).await.unwrap_or_else(not_reached);
        // What was read from a host that went away meanwhile would blame the wrong thing.
        if !budget.is_interrupted() && !host.still_answers(&self.budget).await {
            all.iter_mut().for_each(|seen| seen.facts.unreached = Some(Unreached::Disconnected));
        }
        (all, present)
    }

    async fn deployments(
        &self,
        host: &Host,
        budget: &Budget,
    ) -> Result<(Vec<Seen>, Present), Unreached> {
        let (machine, found) = tokio::join!(
            budget.step(Machine::read(&host.engine)),
            budget.step(gather::discover(&host.engine, &self.shared.options.choice))
        );
        let (machine, (mut found, other_containers)) =
            machine.and_then(|it| Ok((it, found?))).map_err(Unreached::Docker)?;
        self.emit("docker_preflight", format!("Docker answers; deployments: {}", found.len()));
        let options = self.shared.options;
        let deployments = found.iter().map(|it| it.name.clone()).collect();
        let passed_over = found.extract_if(.., |it| !it.is_chosen(&options.choice));
        let passed_over = passed_over.map(|it| it.name).collect();
        let mut all = if let Some(disposable) = &options.disposable {
            vec![exercise::disposable(self, host, disposable, budget).await]
        } else if found.is_empty() {
            let mut seen = self.nothing_seen(None);
            (seen.facts.choice, seen.facts.passed_over) = (options.choice.clone(), passed_over);
            vec![seen]
        } else {
            join_all(found.iter().map(|found| self.deployment(host, found, budget))).await
        };
        for seen in &mut all {
            seen.facts.machine.get_or_insert_with(|| machine.clone());
        }
        Ok((all, Present { deployments, other_containers }))
    }

    pub async fn deployment(&self, host: &Host, found: &Found, budget: &Budget) -> Seen {
        let mut seen = Seen { name: Some(found.name.clone()), ..self.nothing_seen(None) };
        let options = self.shared.options;
        let state = options.disposable.is_none().then_some(&self.shared.state);
        let (read, game_port) = tokio::join!(
            gather::read_deployment(host, found, options.api_key.as_deref(), state, budget),
            options.joining().ask_on(host, found, budget)
        );
        seen.facts.game_port = game_port;
        match read {
            Err(failure) => seen.facts.unreached = Some(Unreached::Docker(failure)),
            Ok((deployment, exchanges, api)) => {
                seen.facts.has_key = deployment.server.variable("API_KEY").is_some();
                seen.facts.own_copy = gather::OwnCopy::of(&deployment, &self.shared.state);
                (seen.facts.deployment, seen.facts.exchanges) = (Some(deployment), exchanges);
                if let Some(api) = api {
                    self.go_further(&mut seen, &api, budget).await;
                }
            }
        }
        seen
    }

    /// What only a flag asks for: `--watch`, `--write` and screenshots.
    async fn go_further(&self, seen: &mut Seen, api: &Api, budget: &Budget) {
        let options = self.shared.options;
        let is_online = seen.facts.status().is_ok_and(|status| status.is_online);
        let Seen { facts, extras, .. } = seen;
        if is_online && options.screenshots == Screenshots::All {
            extras.screenshot(api, budget, "start").await;
        }
        if let Some(length) = options.watch.filter(|_| facts.status().is_ok()) {
            self.emit("wait", format!("watching for {} s", length.as_secs()));
            facts.exchanges.extend(gather::watch(api, budget, length).await);
        } else if !options.probe {
            gather::look_again(api, budget, facts).await;
        }
        if options.probe {
            facts.probes = crate::diff::ask_target(api, budget, facts).await;
        }
        if options.write {
            exercise::write(self, api, budget, facts, extras).await;
        }
        if is_online && options.screenshots != Screenshots::None {
            extras.screenshot(api, budget, "done").await;
        }
    }
}
