//! Finds the deployments on a host, by compose label, image or name.

use bollard::models::ContainerSummary;
use bollard::query_parameters::ListContainersOptions;

use crate::reach::{Engine, Failure};

/// On everything that `--disposable` makes. Its value is the time by which that run must be over.
pub const DISPOSABLE_LABEL: &str = "fake-junimo.smoke.expires";
const PROJECT: &str = "com.docker.compose.project";

#[derive(Debug, PartialEq)]
pub struct Found {
    /// The compose project, or else the server container's name.
    pub name: String,
    pub server: String,
    pub sidecar: Option<String>,
}

pub async fn discover(engine: &Engine) -> Result<Vec<Found>, Failure> {
    let options = ListContainersOptions { all: true, ..Default::default() };
    Ok(pair(engine.docker.list_containers(Some(options)).await?))
}

fn pair(mut containers: Vec<ContainerSummary>) -> Vec<Found> {
    containers.retain(|container| {
        label(container, DISPOSABLE_LABEL).is_none()
            && label(container, "com.docker.compose.oneoff") != Some("True")
    });
    let sidecars: Vec<_> = containers.iter().filter(|it| is_sidecar(it)).collect();
    let found = |server: &ContainerSummary| {
        let project = label(server, PROJECT);
        let mut near = sidecars.iter().filter(|sidecar| label(sidecar, PROJECT) == project);
        let sidecar = near.find(|sidecar| project.is_some() || share_a_network(server, sidecar));
        // Many projects have a service called "server". Beside a sidecar it is ours.
        let is_server = has_image(server, "server")
            || name(server).starts_with("sdvd-server")
            || (service(server) == Some("server") && sidecar.is_some());
        is_server.then(|| Found {
            name: project.unwrap_or(name(server)).to_owned(),
            server: server.id.clone().unwrap_or_default(),
            sidecar: sidecar.and_then(|sidecar| sidecar.id.clone()),
        })
    };
    let mut all: Vec<_> = containers.iter().filter_map(|it| Some((found(it)?, name(it)))).collect();
    // Names key the baselines, so two servers of one project must not share one.
    let names: Vec<_> = all.iter().map(|(found, _)| found.name.clone()).collect();
    for (found, container) in &mut all {
        if names.iter().filter(|name| **name == found.name).count() > 1 {
            found.name = container.to_string();
        }
    }
    all.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    all.into_iter().map(|(found, _)| found).collect()
}

fn is_sidecar(container: &ContainerSummary) -> bool {
    service(container) == Some("steam-auth")
        || has_image(container, "steam-service")
        || name(container).starts_with("sdvd-steam-auth")
}

fn has_image(container: &ContainerSummary, repository: &str) -> bool {
    let mut parts = container.image.as_deref().unwrap_or_default().rsplit('/');
    parts.next().and_then(|last| last.split([':', '@']).next()) == Some(repository)
        && matches!(parts.next(), Some("sdvd" | "fake-junimo"))
}

fn share_a_network(one: &ContainerSummary, other: &ContainerSummary) -> bool {
    let networks = |container: &ContainerSummary| {
        container.network_settings.clone().and_then(|it| it.networks).unwrap_or_default()
    };
    let others = networks(other);
    networks(one).keys().any(|name| others.contains_key(name))
}

fn label<'a>(container: &'a ContainerSummary, key: &str) -> Option<&'a str> {
    container.labels.as_ref()?.get(key).map(String::as_str)
}

fn service(container: &ContainerSummary) -> Option<&str> {
    label(container, "com.docker.compose.service")
}

fn name(container: &ContainerSummary) -> &str {
    container.names.iter().flatten().next().map_or("", |name| name.trim_start_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn container(id: &str, image: &str, compose: Option<(&str, &str)>) -> ContainerSummary {
        let labels = compose.map(|(project, service)| {
            [(PROJECT, project), ("com.docker.compose.service", service)]
                .map(|(key, value)| (key.to_owned(), value.to_owned()))
                .into()
        });
        let (names, image) = (Some(vec![format!("/{id}")]), Some(image.into()));
        ContainerSummary { id: Some(id.into()), names, image, labels, ..Default::default() }
    }

    #[test]
    fn each_deployment_is_found_with_its_own_sidecar_and_strangers_are_not() {
        let found = pair(vec![
            container("blog", "nginx", Some(("blog", "server"))),
            container("b-steam", "sha256:1", Some(("b", "steam-auth"))),
            container("b-server", "sha256:2", Some(("b", "server"))),
            container("lone", "registry.example:5000/sdvd/server:preview", None),
            container("sdvd-server", "my-fork", Some(("a", "game"))),
        ]);
        let seen: Vec<_> = found.iter().map(|it| (&*it.name, it.sidecar.as_deref())).collect();
        assert_eq!(seen, [("a", None), ("b", Some("b-steam")), ("lone", None)]);
    }
}
