//! Everything that was seen of one deployment. Checks read this and nothing else.

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::views::{Health, Stats, Status};
use super::{Baseline, Choice, Deployment, FarmMark, GamePort, Machine};
use crate::reach::{Exchange, Probe, Service, Unreached};
use crate::text::Text;

/// The version that every image built from a commit reports.
const STALE_VERSION: &str = "1.4.1";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Via {
    #[default]
    Http,
    Docker,
    Ssh,
}

#[derive(Debug, Default)]
pub struct Facts {
    pub via: Via,
    /// The flags, each with its value, by which another command would reach this host's Docker.
    pub target_flags: Vec<(&'static str, String)>,
    /// `--sudo`.
    pub may_sudo: bool,
    /// `--lan`, or a throwaway deployment without a sidecar: no invite code is expected.
    pub lan: bool,
    /// Whether a key was sent.
    pub has_key: bool,
    /// By a proxy's login, which goes in the same header.
    pub is_key_displaced: bool,
    /// `--boot-limit`.
    pub boot_limit: Option<std::time::Duration>,
    /// This machine's time when the run began.
    pub started: Timestamp,
    pub unreached: Option<Unreached>,
    pub machine: Option<Machine>,
    pub deployment: Option<Deployment>,
    /// Without a deployment: what was asked for, and the names of those that the host has.
    pub choice: Choice,
    pub passed_over: Vec<String>,
    pub game_port: Option<GamePort>,
    /// Oldest first. Under `--watch`, `/status` and `/health` come many times.
    pub exchanges: Vec<Exchange>,
    /// Only for `smoke diff`; no check reads them.
    pub probes: Vec<Probe>,
    pub further: super::Further,
    /// The last backup of this farm that was made from this machine.
    pub own_copy: Option<super::OwnCopy>,
    pub farm: Option<FarmMark>,
    pub baseline: Baseline,
}

/// Why a check had nothing to go on.
#[derive(Debug)]
pub struct NotChecked(pub Text);

impl<T: Into<Text>> From<T> for NotChecked {
    fn from(why: T) -> Self {
        Self(why.into())
    }
}

impl Facts {
    pub fn deployment(&self) -> Result<&Deployment, NotChecked> {
        self.deployment.as_ref().ok_or_else(|| "needs a docker or ssh:// target".into())
    }

    pub fn all<'a>(
        &'a self,
        service: Service,
        path: &'a str,
    ) -> impl DoubleEndedIterator<Item = &'a Exchange> {
        self.exchanges.iter().filter(move |it| it.service == service && it.path == path)
    }

    /// The latest exchange with the server on `path`.
    pub fn exchange<'a>(&'a self, path: &'a str) -> Result<&'a Exchange, NotChecked> {
        let latest = self.all(Service::Server, path).next_back();
        latest.ok_or_else(|| format!("GET {path} was not asked").into())
    }

    pub fn read<T: DeserializeOwned>(&self, path: &str) -> Result<T, NotChecked> {
        Ok(self.exchange(path)?.json()?)
    }

    pub fn status(&self) -> Result<Status, NotChecked> {
        self.read("/status")
    }

    pub fn health(&self) -> Result<Health, NotChecked> {
        self.read("/health")
    }

    /// Each readable `/status`, with the second of the run in which it was asked for.
    pub fn status_samples(&self) -> Vec<(u64, Status)> {
        let sample = |it: &Exchange| Some((it.started_ms / 1000, it.json().ok()?));
        self.all(Service::Server, "/status").filter_map(sample).collect()
    }

    /// Seconds since the server's container, or else its mod, started.
    pub fn uptime(&self) -> Option<i64> {
        let of_container = self.deployment.as_ref().and_then(|it| self.age(it.server.started_at?));
        of_container.or_else(|| self.read::<Stats>("/stats").ok()?.uptime_seconds)
    }

    /// Seconds since `then`, by the host's own clock.
    pub fn age(&self, then: Timestamp) -> Option<i64> {
        Some(self.machine.as_ref()?.time?.duration_since(then).as_secs().max(0))
    }

    /// Whether the API, the host or the server's image admits being a fake.
    pub fn is_fake(&self) -> bool {
        self.header(observations::FAKE_HEADER).is_some()
            || self.machine.as_ref().is_some_and(|it| it.is_fake)
            || self.deployment.iter().any(|it| it.server.variable("FAKE_CONTAINER") == Some("true"))
    }

    /// From the first answer that has it.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.exchanges.iter().find_map(|exchange| exchange.answer()?.header(name))
    }

    pub fn build_id(&self) -> Option<String> {
        let status = self.status_samples().pop()?.1;
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        let (server, game) = (given(status.server_version)?, given(status.game_version)?);
        let commit = self.deployment.as_ref().and_then(|it| it.server.commit());
        Some(match commit.filter(|_| server == STALE_VERSION) {
            Some(commit) => format!("git-{commit}_{game}"),
            None => format!("{server}_{game}"),
        })
    }
}
