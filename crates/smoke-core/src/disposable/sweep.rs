//! Labels what a run makes, and removes by those labels alone.

use std::collections::HashMap;
use std::time::Duration;

use bollard::query_parameters::{
    ListContainersOptions, ListNetworksOptions, ListVolumesOptions, RemoveContainerOptions,
    RemoveVolumeOptions,
};
use jiff::Timestamp;
use nix::errno::Errno;
use nix::unistd::Pid;

use crate::gather::DISPOSABLE_LABEL;
use crate::reach::{Budget, Engine, Failure, FailureKind, Host};
use crate::salt::random_token;

pub const CLEAN_UP_LIMIT: Duration = Duration::from_secs(60);
const RUN: &str = "fake-junimo.smoke.run";
/// `<machine> <process id>` of the smoke that made it.
const PROCESS: &str = "fake-junimo.smoke.process";

type Labels = HashMap<String, String>;

pub struct Owner {
    /// Starts the name of everything that it owns.
    pub name: String,
    pub labels: Labels,
}

impl Owner {
    pub fn new(lifetime: Duration) -> Self {
        let name = format!("smoke-{}", &random_token()[..8]);
        let process = format!("{} {}", machine().unwrap_or_default(), std::process::id());
        let expires = (Timestamp::now() + lifetime).to_string();
        let labels = [(RUN, name.clone()), (PROCESS, process), (DISPOSABLE_LABEL, expires)];
        Self { name, labels: labels.map(|(key, value)| (key.to_owned(), value)).into() }
    }

    /// What it owns is not abandoned when this process ends.
    pub fn outliving_the_run(lifetime: Duration) -> Self {
        let mut owner = Self::new(lifetime);
        owner.labels.remove(PROCESS);
        owner
    }

    /// As Docker's filters take it.
    pub fn label(&self) -> String {
        format!("{RUN}={}", self.name)
    }
}

pub struct Removal {
    /// The owner's.
    pub name: String,
    pub count: Result<usize, Failure>,
}

/// Names the space in which process ids mean the same as here. Linux only.
fn machine() -> Option<String> {
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    Some(format!("{}/{}", boot.trim(), std::fs::read_link("/proc/self/ns/pid").ok()?.display()))
}

/// Its run is past its own deadline, or ran on this machine and is gone.
fn is_abandoned(labels: &Labels) -> bool {
    let expires = labels.get(DISPOSABLE_LABEL).and_then(|time| time.parse::<Timestamp>().ok());
    let process = labels.get(PROCESS).and_then(|process| process.split_once(' '));
    let here = process.filter(|(theirs, _)| machine().as_deref() == Some(theirs));
    let id = here.and_then(|(_, id)| id.parse().ok()).map(Pid::from_raw);
    expires.is_some_and(|time| time < Timestamp::now())
        || id.is_some_and(|id| nix::sys::signal::kill(id, None) == Err(Errno::ESRCH))
}

pub async fn abandoned(engine: &Engine) -> Result<usize, Failure> {
    remove(engine, is_abandoned).await
}

pub async fn own(host: &Host, owner: &Owner, budget: &Budget) -> Removal {
    let is_own = |labels: &Labels| labels.get(RUN) == Some(&owner.name);
    let twice = async {
        // A request that Ctrl-C cut off may still be making something while the first sweep looks.
        let first = remove(&host.engine, is_own).await.unwrap_or_default();
        tokio::time::sleep(Duration::from_millis(250)).await;
        Ok(first + remove(&host.engine, is_own).await?)
    };
    let count = budget.for_clean_up(CLEAN_UP_LIMIT).within(CLEAN_UP_LIMIT, twice).await;
    Removal { name: owner.name.clone(), count }
}

/// Tries every removal, and then gives the first failure.
async fn remove(engine: &Engine, chosen: impl Fn(&Labels) -> bool) -> Result<usize, Failure> {
    let docker = &engine.docker;
    let filters = || Some(HashMap::from([("label".to_owned(), vec![RUN.to_owned()])]));
    let mut outcomes = Vec::new();

    let options = ListContainersOptions { all: true, filters: filters(), ..Default::default() };
    for container in docker.list_containers(Some(options)).await? {
        if let Some(id) = container.id.filter(|_| container.labels.as_ref().is_some_and(&chosen)) {
            // `v` takes only the unnamed volumes that the image itself declares.
            let options = RemoveContainerOptions { force: true, v: true, ..Default::default() };
            outcomes.push(docker.remove_container(&id, Some(options)).await);
        }
    }
    let volumes = docker.list_volumes(Some(ListVolumesOptions { filters: filters() })).await?;
    for volume in volumes.volumes.iter().flatten().filter(|volume| chosen(&volume.labels)) {
        outcomes.push(docker.remove_volume(&volume.name, None::<RemoveVolumeOptions>).await);
    }
    for network in docker.list_networks(Some(ListNetworksOptions { filters: filters() })).await? {
        if let Some(id) = network.id.filter(|_| network.labels.as_ref().is_some_and(&chosen)) {
            outcomes.push(docker.remove_network(&id).await);
        }
    }
    let count = outcomes.len();
    let mut failures = outcomes.into_iter().filter_map(Result::err).map(Failure::from);
    failures.find(|failure| failure.kind != FailureKind::NotFound).map_or(Ok(count), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_dead_or_overdue_run_made_counts_as_abandoned() {
        let live = Owner::new(Duration::from_secs(600)).labels;
        let with = |key: &str, value: String| {
            let mut labels = live.clone();
            labels.insert(key.into(), value);
            is_abandoned(&labels)
        };
        assert!(!is_abandoned(&live) && !is_abandoned(&Labels::new()));
        assert!(!with(PROCESS, format!("elsewhere {}", i32::MAX)));
        assert!(with(DISPOSABLE_LABEL, "2001-01-01T00:00:00Z".into()));
        let dead = format!("{} {}", machine().unwrap_or_default(), i32::MAX);
        assert_eq!(with(PROCESS, dead), machine().is_some());
    }
}
