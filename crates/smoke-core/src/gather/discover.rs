//! Finds the deployments on a host.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::container::USUAL_API_PORT;
use super::inspected::{Inspected, Listed, ListedPort};
use super::{Container, roles};
use crate::reach::{Engine, Failure, FailureKind, Host};

/// On everything that `--disposable` makes. Its value is the time by which that run must be over.
pub const DISPOSABLE_LABEL: &str = "fake-junimo.smoke.expires";
const MAX_INSPECTED: usize = 256;
const AT_ONCE: usize = 32;
/// Docker hangs on a container that is stuck, and a stranger's must not hold up the run.
const MAX_STRANGER_WAIT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Found {
    /// The compose project, or else the server container's name.
    pub name: String,
    pub server: String,
    pub sidecar: Option<String>,
    pub client: Option<Container>,
    /// What was seen of the first two on the way.
    inspected: Vec<Inspected>,
}

/// What `--deployment` and `--container` ask for.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub deployment: Option<String>,
    pub container: Option<String>,
}

impl Found {
    /// `server` and `sidecar` are ids.
    pub fn new(name: &str, server: String, sidecar: Option<String>) -> Self {
        Self { name: name.to_owned(), server, sidecar, ..Self::default() }
    }

    /// As it was when it was found.
    pub fn container(&self, id: &str) -> Option<Container> {
        self.inspected.iter().find(|it| it.id == id).cloned().map(Container::of)
    }

    pub fn is_chosen(&self, choice: &Choice) -> bool {
        let server = self.container(&self.server).unwrap_or_default();
        choice.deployment.as_ref().is_none_or(|name| *name == self.name)
            && choice
                .container
                .as_ref()
                .is_none_or(|name| is_called(&server.id, &server.name, name))
    }
}

/// Every deployment, and the names of the host's other containers. The container that `choice`
/// names counts as a server, whatever it looks like.
pub async fn discover(
    engine: &Engine,
    choice: &Choice,
) -> Result<(Vec<Found>, Vec<String>), Failure> {
    look_closer(engine, list(engine).await?, choice).await
}

/// As [`discover`], for a visit that goes on to the servers' APIs: their ports are opened meanwhile.
pub async fn discover_to_read(
    host: &Host,
    choice: &Choice,
) -> Result<(Vec<Found>, Vec<String>), Failure> {
    let listed = list(&host.engine).await?;
    let likely = listed.iter().filter(|it| it.is_likely_chosen(choice)).take(AT_ONCE);
    for port in likely.filter_map(Listed::usual_api_port) {
        if let Some(published) = port.public_port {
            host.open_ahead(port.ip.parse().ok(), published).await;
        }
    }
    look_closer(&host.engine, listed, choice).await
}

async fn list(engine: &Engine) -> Result<Vec<Listed>, Failure> {
    let mut listed: Vec<Listed> = engine.get(Engine::CONTAINERS).await?;
    listed.retain(|it| {
        it.label(DISPOSABLE_LABEL).is_none()
            && it.label("com.docker.compose.oneoff") != Some("True")
    });
    Ok(listed)
}

async fn look_closer(
    engine: &Engine,
    mut listed: Vec<Listed>,
    choice: &Choice,
) -> Result<(Vec<Found>, Vec<String>), Failure> {
    let named = choice.container.as_deref();
    let is_certain =
        |it: &Listed| roles::is_named_as_server(&it.image, it.name()) || it.is_called(named);
    listed.sort_by_key(|it| (!is_certain(it), it.state != "running"));
    let mut others: Vec<_> =
        listed.iter().map(|it| (it.id.clone(), it.name().to_owned())).collect();
    listed.truncate(MAX_INSPECTED);
    let look_at = async |it: Listed| {
        let inspected = inspect(engine, &it.id);
        if !is_certain(&it) {
            let waited = tokio::time::timeout(MAX_STRANGER_WAIT, inspected).await;
            return Ok(waited.ok().and_then(Result::ok));
        }
        match inspected.await {
            Err(failure) if failure.kind == FailureKind::NotFound => Ok(None),
            inspected => inspected.map(Some),
        }
    };
    let all: Vec<_> = stream::iter(listed).map(look_at).buffered(AT_ONCE).try_collect().await?;
    let found = pair(all.into_iter().flatten().collect(), named);
    others.retain(|(id, _)| found.iter().all(|it| it.server != *id));
    Ok((found, others.into_iter().map(|(_, name)| name).collect()))
}

impl Listed {
    fn name(&self) -> &str {
        self.names.iter().flatten().next().map_or("", |name| name.trim_start_matches('/'))
    }

    fn label(&self, name: &str) -> Option<&str> {
        self.labels.as_ref()?.get(name).map(String::as_str)
    }

    fn is_called(&self, word: Option<&str>) -> bool {
        word.is_some_and(|word| is_called(&self.id, self.name(), word))
    }

    fn is_likely_chosen(&self, choice: &Choice) -> bool {
        let names = [self.label("com.docker.compose.project"), Some(self.name())];
        let is_server = match choice.container.as_deref() {
            None => roles::is_named_as_server(&self.image, self.name()),
            named => self.is_called(named),
        };
        is_server && (choice.deployment.is_none() || names.contains(&choice.deployment.as_deref()))
    }

    /// The list has its bindings in any order, and `docker inspect` has that of IPv4 first.
    fn usual_api_port(&self) -> Option<&ListedPort> {
        let ports = self.ports.iter().flatten();
        let bindings = ports.filter(|it| it.private_port == USUAL_API_PORT && it.r#type == "tcp");
        bindings.min_by_key(|it| it.ip.contains(':'))
    }
}

pub(super) async fn inspect(engine: &Engine, id: &str) -> Result<Inspected, Failure> {
    engine.get(&format!("/containers/{id}/json")).await
}

fn pair(mut all_inspected: Vec<Inspected>, named: Option<&str>) -> Vec<Found> {
    lend_ports(&mut all_inspected);
    let all: Vec<_> = all_inspected.iter().cloned().map(Container::of).collect();
    let is_named = |it: &Container| named.is_some_and(|named| is_called(&it.id, &it.name, named));
    let pairs: Vec<_> = (all.iter().map(|it| (it, roles::sidecar_of(it, &all))))
        .filter(|(it, sidecar)| is_named(it) || roles::is_server(it, sidecar.is_some()))
        .collect();
    let mut found = Vec::new();
    for (server, sidecar) in &pairs {
        // Names key the baselines, so two servers of one project must not share one.
        let is_alone = pairs.iter().filter(|(it, _)| it.project == server.project).count() == 1;
        let name = server.project.as_ref().filter(|_| is_alone).unwrap_or(&server.name);
        let sidecar = sidecar.map(|it| it.id.clone());
        let is_ours = |it: &&Inspected| it.id == server.id || Some(&it.id) == sidecar.as_ref();
        let inspected = all_inspected.iter().filter(is_ours).cloned().collect();
        let client = roles::client_of(server, &all).map(|it| it.id.as_str());
        let client = all_inspected.iter().find(|it| Some(it.id.as_str()) == client);
        let (name, client) = (name.clone(), client.cloned().map(Container::of));
        found.push(Found { name, server: server.id.clone(), sidecar, client, inspected });
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    found
}

/// A container on another's network, as behind a VPN or in a pod, has that one's ports.
fn lend_ports(all: &mut [Inspected]) {
    for index in 0..all.len() {
        let Some(owner) = all[index].host_config.network_mode.strip_prefix("container:") else {
            continue;
        };
        if let Some(owner) = all.iter().find(|it| is_called(&it.id, &it.name, owner)) {
            all[index].network_settings = owner.network_settings.clone();
        }
    }
}

/// By its name, or its id as `docker ps` prints it.
fn is_called(id: &str, name: &str, word: &str) -> bool {
    name.trim_start_matches('/') == word.trim_start_matches('/')
        || (word.len() >= 12 && id.starts_with(word))
}

#[cfg(test)]
mod tests;
