//! One target, from the first connection to its verdicts.

use futures_util::future::join_all;

use crate::budget::Budget;
use crate::exercise::{self, Extras};
use crate::gather::{self, Facts, Found, Machine, Via};
use crate::judge::{self, CheckResult, Restart, Status, Verdict};
use crate::options::Screenshots;
use crate::reach::{Address, Api, Exchange, FailureKind, Host, Service, Target, Unreached};
use crate::run::{Checked, Shared};

pub(crate) struct Visit<'a> {
    pub shared: &'a Shared<'a>,
    pub target: &'a Target,
    pub label: String,
}

/// Facts that are not yet masked or judged.
pub(crate) struct Seen {
    /// The deployment's name.
    pub name: Option<String>,
    pub facts: Facts,
    pub extras: Extras,
}

impl Visit<'_> {
    pub async fn run(self) -> Vec<Checked> {
        let Shared { budget, redactor, options, .. } = self.shared;
        let mut identity = self.target.identity();
        self.emit("connect_started", "connecting");
        let seen = match &self.target.address {
            Address::Http(url) => vec![self.over_http(url).await],
            Address::Docker => {
                let host = Host::of_docker_cli(&options.ssh_files, budget, redactor).await;
                // Another machine has another farm.
                identity = host.as_ref().ok().and_then(|it| it.remote.clone()).unwrap_or(identity);
                self.on_host(host).await
            }
            Address::Ssh(ssh) => self.on_host(Host::over_ssh(ssh, budget).await).await,
        };
        match seen.iter().find_map(|seen| seen.facts.unreached.as_ref()) {
            Some(Unreached::Disconnected) => self.emit("host_disconnected", "the host dropped"),
            Some(Unreached::Docker(_)) => self.emit("docker_preflight_failed", "no Docker"),
            Some(_) => self.emit("connect_failed", "not reached"),
            None => {}
        }
        let several = seen.len() > 1;
        seen.into_iter().map(|seen| self.judge(seen, &identity, several)).collect()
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
        let (key, budget) =
            (self.shared.options.api_key.as_deref(), self.shared.budget.with_reserve());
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
            && api.get(&self.shared.budget, "/health").await.is_unanswered()
        {
            seen.facts.unreached = Some(Unreached::Disconnected);
        }
        seen
    }

    async fn on_host(&self, host: Result<Host, Unreached>) -> Vec<Seen> {
        let host = match host {
            Ok(host) => host,
            Err(unreached) => return vec![self.nothing_seen(Some(unreached))],
        };
        if matches!(self.target.address, Address::Ssh(_)) {
            self.emit("ssh_preflight", "logged in");
        }
        let budget = self.shared.budget.with_reserve();
        let mut all = self
            .deployments(&host, &budget)
            .await
            .unwrap_or_else(|unreached| vec![self.nothing_seen(Some(unreached))]);
        // What was read from a host that went away meanwhile would blame the wrong thing.
        if !budget.is_interrupted() && !host.still_answers(&self.shared.budget).await {
            all.iter_mut().for_each(|seen| seen.facts.unreached = Some(Unreached::Disconnected));
        }
        all
    }

    async fn deployments(&self, host: &Host, budget: &Budget) -> Result<Vec<Seen>, Unreached> {
        let (machine, found) = tokio::join!(
            budget.step(Machine::read(&host.engine)),
            budget.step(gather::discover(&host.engine, &self.shared.options.choice))
        );
        let (machine, mut found) =
            machine.and_then(|it| Ok((it, found?))).map_err(Unreached::Docker)?;
        self.emit("docker_preflight", format!("Docker answers; deployments: {}", found.len()));
        let options = self.shared.options;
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
        Ok(all)
    }

    pub async fn deployment(&self, host: &Host, found: &Found, budget: &Budget) -> Seen {
        let mut seen = Seen { name: Some(found.name.clone()), ..self.nothing_seen(None) };
        let options = self.shared.options;
        let (read, game_port) = tokio::join!(
            gather::read_deployment(host, found, options.api_key.as_deref(), budget),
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

    fn judge(
        &self,
        Seen { name, mut facts, extras }: Seen,
        identity: &str,
        is_one_of_several: bool,
    ) -> Checked {
        let Shared { options, redactor, baselines, .. } = self.shared;
        let name = name.unwrap_or_default();
        let key = redactor.fingerprint(&format!("{identity} {name}"));
        let is_remembered = options.disposable.is_none();
        if is_remembered && !options.new_baseline {
            facts.baseline = baselines.load(&key);
        }
        facts.mask(redactor, &self.shared.budget);
        let mut checks = judge::judge(&facts);
        if options.disposable.is_some() && facts.deployment.is_none() {
            // No server was started, and the disposable steps say why.
            checks.retain(|check| check.holds_up() != Some("deployment"));
        }
        let own_checks = checks.len();
        checks.extend(extras.checks);

        let failed = checks.iter().filter(|check| check.is(Status::Fail)).count();
        let is_good = failed == 0 && !matches!(facts.baseline, Some(Err(_)));
        if let Some(farm) = facts.farm.as_ref().filter(|_| is_good || options.new_baseline)
            && is_remembered
            && let Err(error) = baselines.store(&key, farm)
        {
            let cause = format!("this farm could not be noted for the next run: {error}");
            let verdict = Verdict::warn(cause, "Make room in the --out folder.");
            checks.push(CheckResult::new("baseline", Ok(verdict.restart(Restart::DoesNotHelp))));
        }
        let label = match is_one_of_several {
            true => format!("{} ({})", self.label, redactor.mask_text(&name)),
            false => self.label.clone(),
        };
        self.shared.events.emit("test_completed", &label, format!("checked; failed: {failed}"));
        let shown = |(index, check): (usize, &CheckResult)| {
            let mask = |words: &str| {
                if index < own_checks { words.into() } else { redactor.mask_text(words) }
            };
            check.map_words(|text| {
                let mut text = crate::report::escape::printable(&text.render(mask));
                text.truncate(text.floor_char_boundary(600));
                text
            })
        };
        let checks = checks.iter().enumerate().map(shown).collect();
        Checked { label, key, facts, checks, media: extras.media }
    }
}
