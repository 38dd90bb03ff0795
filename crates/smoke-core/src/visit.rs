//! What the steps of one target's visit share.

use crate::events::Events;
use crate::extras::Extras;
use crate::gather::{Facts, Via};
use crate::mask::{Mask, Private};
use crate::memory::OldBaselines;
use crate::options::Options;
use crate::reach::{Address, Budget, Host, Target, Unreached};
use crate::state::StateDir;

/// What all of a run's visits share.
pub(crate) struct Shared<'a> {
    pub options: &'a Options,
    pub started: jiff::Timestamp,
    pub mask: Mask,
    pub events: Events,
    pub state: StateDir,
    pub old_baselines: Option<OldBaselines>,
    /// Held by a disposable sidecar. A second login to its account would end the first.
    pub steam_login: tokio::sync::Mutex<()>,
}

impl<'a> Shared<'a> {
    pub fn new(options: &'a Options, events: Events) -> Self {
        let state = StateDir::open(&options.state_dir);
        let mask = Mask::new(state.salt());
        for (name, value) in &options.env_file {
            mask.learn_variable(name, value);
        }
        for secret in options.proxy.secrets().chain(options.api_key.as_deref()) {
            mask.learn(Private::Credential, secret);
        }
        let client = options.client.as_ref().and_then(url::Url::domain);
        let client = client.filter(|name| *name != "localhost");
        for name in options.targets.iter().flat_map(Target::private_names).chain(client) {
            mask.learn(Private::Address, name);
        }
        let (started, old_baselines) = (events.started, OldBaselines::find(&options.out));
        Self {
            options,
            started,
            mask,
            events,
            state,
            old_baselines,
            steam_login: Default::default(),
        }
    }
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
        let (target_flags, may_sudo) =
            (self.target.docker_flags(), self.shared.options.ssh_files.may_sudo);
        let facts = Facts {
            via,
            target_flags,
            may_sudo,
            lan,
            boot_limit,
            started,
            unreached,
            ..Facts::default()
        };
        Seen { name: None, facts, extras: Extras::default() }
    }
}
