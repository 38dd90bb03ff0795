//! A container's volumes and binds.

use super::Machine;
use crate::project::{Container, PROJECT, PROJECT_FOLDER, SavesMount, digest};
use runtime::Service;
use serde::Serialize;

const SAVES: &str = "/config/xdg/config/StardewValley";

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Mount {
    #[serde(rename = "Type")]
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub source: String,
    pub destination: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    driver: Option<&'static str>,
    /// Empty for a volume that the image declared and nobody named.
    mode: &'static str,
    #[serde(rename = "RW")]
    writable: bool,
    propagation: &'static str,
}

impl Mount {
    fn volume(name: String, destination: &'static str) -> Self {
        Self {
            kind: "volume",
            source: format!("/var/lib/docker/volumes/{name}/_data"),
            name: Some(name),
            destination,
            driver: Some("local"),
            mode: "rw",
            writable: true,
            propagation: "",
        }
    }

    fn bind(folder: &str, destination: &'static str) -> Self {
        Self {
            kind: "bind",
            name: None,
            source: format!("{PROJECT_FOLDER}/{folder}"),
            destination,
            driver: None,
            mode: "rw",
            writable: true,
            propagation: "rprivate",
        }
    }

    /// Its entry in `HostConfig.Binds`, if the compose file asked for it.
    pub fn as_requested(&self) -> Option<String> {
        let source = self.name.as_ref().unwrap_or(&self.source);
        (!self.mode.is_empty()).then(|| format!("{source}:{}:{}", self.destination, self.mode))
    }
}

impl Machine {
    pub fn mounts(&self, container: &Container) -> Vec<Mount> {
        let named = |name, destination| Mount::volume(format!("{PROJECT}_{name}"), destination);
        let mut mounts = vec![named("game-data", "/data/game")];
        match container.service() {
            Service::Server => {
                let setup = self.setup();
                mounts.extend(match setup.saves {
                    SavesMount::Named => Some(named("saves", SAVES)),
                    SavesMount::Anonymous => {
                        Some(Mount { mode: "", ..Mount::volume(digest(&container.id), SAVES) })
                    }
                    SavesMount::None => None,
                });
                mounts.push(Mount::bind(".local-container/settings", "/data/settings"));
                mounts.push(Mount::bind("diagnostics", "/data/diagnostics"));
                mounts.extend(setup.mods_mount.map(|destination| Mount::bind("mods", destination)));
            }
            Service::Steam => mounts.push(named("steam-session", "/data/steam-session")),
            _ => {}
        }
        mounts
    }
}
