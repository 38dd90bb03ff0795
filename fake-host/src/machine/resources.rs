//! The volumes and networks that Docker knows by name, and which of them a container uses.

use super::Machine;
use crate::project::{
    Container, Kind, Labels, Mount, SAVES, SavesMount, compose_labels, digest, folder_of,
};
use jiff::Timestamp;
use std::{collections::BTreeMap, sync::Arc};

/// Each with its driver.
pub(crate) const BUILT_IN_NETWORKS: [(&str, &str); 3] =
    [("bridge", "bridge"), ("host", "host"), ("none", "null")];

#[derive(Clone)]
pub(crate) struct Resource {
    pub labels: Labels,
    /// On the true clock.
    pub created: Timestamp,
}

pub(crate) struct Resources {
    pub volumes: BTreeMap<String, Resource>,
    pub networks: BTreeMap<String, Resource>,
}

impl Resources {
    pub(super) fn of(presets: &[Arc<Container>], project: &str, created: Timestamp) -> Self {
        let composed = |kind, name: &String| {
            let short_name = &name[project.len() + 1..];
            let labels = compose_labels(&[("project", project), (kind, short_name)]);
            (name.clone(), Resource { labels, created })
        };
        let mounts = presets.iter().flat_map(|container| &container.spec.mounts);
        let volumes = mounts.filter_map(|mount| Some(composed("volume", mount.name.as_ref()?)));
        let own = presets.first().map(|it| composed("network", &it.spec.network_mode));
        let built_in = BUILT_IN_NETWORKS
            .map(|(name, _)| (name.to_owned(), Resource { labels: Labels::new(), created }));
        Self { volumes: volumes.collect(), networks: own.into_iter().chain(built_in).collect() }
    }
}

impl Machine {
    /// What the container was created with, as the switches change it.
    pub fn mounts(&self, container: &Container) -> Vec<Mount> {
        let mounts = container.spec.mounts.clone();
        if container.kind() != Kind::Server {
            return mounts;
        }
        let setup = self.setup();
        let nameless = || Mount::anonymous(digest(&container.id), SAVES);
        let shown = mounts.into_iter().filter_map(|mount| match setup.saves {
            SavesMount::Anonymous if mount.destination == SAVES => Some(nameless()),
            SavesMount::None if mount.destination == SAVES => None,
            _ => Some(mount),
        });
        let mut mounts: Vec<_> = shown.collect();
        let mods = format!("{}/mods", folder_of(&self.project));
        mounts.extend(setup.mods_mount.map(|destination| Mount::bind(mods, destination)));
        mounts
    }

    /// With those that only a switch shows.
    pub fn volumes(&self) -> BTreeMap<String, Resource> {
        let mut volumes = self.resources.lock().volumes.clone();
        for container in self.containers() {
            let nameless = self.mounts(&container).into_iter().filter(Mount::is_anonymous);
            for name in nameless.filter_map(|mount| mount.name) {
                let resource = Resource { labels: Labels::new(), created: container.created };
                volumes.entry(name).or_insert(resource);
            }
        }
        volumes
    }

    /// One that is there already stays as it is.
    pub fn add_volume(&self, name: &str, labels: Labels) -> Resource {
        let resource = Resource { labels, created: self.process.clock().wall() };
        self.resources.lock().volumes.entry(name.into()).or_insert(resource).clone()
    }

    pub fn remove_volume(&self, name: &str) -> std::io::Result<()> {
        self.discard_files(&Mount::place_of(name))?;
        self.resources.lock().volumes.remove(name);
        Ok(())
    }

    /// The name of the network that has this name, or an id that begins so.
    pub fn network_called(&self, wanted: &str) -> Option<String> {
        let networks = &self.resources.lock().networks;
        let by_id =
            || networks.keys().find(|name| wanted.len() >= 12 && digest(name).starts_with(wanted));
        networks.get_key_value(wanted).map(|(name, _)| name).or_else(by_id).cloned()
    }

    pub fn users_of_volume(&self, name: &str) -> Vec<Arc<Container>> {
        self.users(|it| self.mounts(it).iter().any(|mount| mount.name.as_deref() == Some(name)))
    }

    /// The containers that keep a volume or a network from being removed. A test client does not: it is
    /// the stack's own, and `compose down` would fail over it.
    pub fn users(&self, uses: impl Fn(&Container) -> bool) -> Vec<Arc<Container>> {
        let mut users = self.containers();
        users.retain(|container| container.kind() != Kind::Client && uses(container));
        users
    }
}
