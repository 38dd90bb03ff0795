//! One container, as `docker inspect` and its log show it.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::Path;

use jiff::Timestamp;

use super::inspected::Inspected;
use super::{DISPOSABLE_LABEL, Log};

pub(super) const USUAL_API_PORT: u16 = 8080;

#[derive(Debug, Default)]
pub struct Container {
    pub id: String,
    pub name: String,
    pub image: String,
    pub image_id: String,
    /// Docker's word: `running`, `exited`, `restarting`, `paused`...
    pub state: String,
    pub exit_code: i64,
    /// Why Docker could not start it.
    pub error: Option<String>,
    pub out_of_memory: bool,
    pub restart_count: i64,
    pub restart_policy: String,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    pub network_mode: String,
    pub networks: Vec<String>,
    /// Its other names on those networks.
    pub aliases: Vec<String>,
    /// Started by `--disposable`.
    pub is_disposable: bool,
    pub revision: Option<String>,
    /// The compose project, the folder in which it was brought up, and the service.
    pub project: Option<String>,
    pub working_folder: Option<String>,
    pub service: Option<String>,
    pub compose_files: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub mounts: Vec<Mount>,
    pub ports: Vec<Port>,
    pub log: Log,
}

#[derive(Debug, Default)]
pub struct Mount {
    pub destination: String,
    /// `volume`, `bind` or `tmpfs`.
    pub kind: String,
    pub volume: Option<String>,
    /// The folder on the host.
    pub source: Option<String>,
    pub is_writable: bool,
}

#[derive(Debug)]
pub struct Port {
    /// As in `8080/tcp`.
    pub inside: String,
    pub bound_to: Option<IpAddr>,
    pub published: u16,
}

impl Mount {
    /// A folder of the host or a named volume, and not what an image's `VOLUME` leaves behind.
    pub fn is_chosen(&self) -> bool {
        let is_unnamed =
            |name: &str| name.len() == 64 && name.bytes().all(|it| it.is_ascii_hexdigit());
        self.kind != "tmpfs" && !self.volume.as_deref().is_some_and(is_unnamed)
    }
}

impl Port {
    pub fn is_on_loopback(&self) -> bool {
        self.bound_to.is_some_and(|ip| ip.is_loopback())
    }
}

impl Container {
    pub(super) fn of(inspected: Inspected) -> Self {
        let Inspected { state, config, host_config: host, network_settings: network, .. } =
            inspected;
        let variables = config.env.iter().flatten().filter_map(|line| line.split_once('='));
        let label = |name| config.labels.as_ref()?.get(name).cloned();
        let mounts = inspected.mounts.into_iter().flatten().map(|mount| Mount {
            destination: mount.destination,
            kind: mount.r#type,
            volume: mount.name,
            source: mount.source.filter(|it| !it.is_empty()),
            is_writable: mount.is_writable != Some(false),
        });
        let in_memory = host.tmpfs.into_iter().flatten().map(|(destination, _)| Mount {
            destination,
            kind: "tmpfs".into(),
            is_writable: true,
            ..Mount::default()
        });
        let ports = network.ports.into_iter().flatten().flat_map(|(inside, bindings)| {
            bindings.into_iter().flatten().filter_map(move |binding| {
                let published = binding.host_port.parse().ok()?;
                Some(Port {
                    inside: inside.clone(),
                    bound_to: binding.host_ip.parse().ok(),
                    published,
                })
            })
        });
        let (networks, endpoints): (_, Vec<_>) = network.networks.into_iter().flatten().unzip();
        Self {
            id: inspected.id,
            name: inspected.name.trim_start_matches('/').to_owned(),
            image_id: inspected.image,
            state: in_dockers_words(&state.status).to_owned(),
            exit_code: state.exit_code,
            error: Some(state.error).filter(|it| !it.is_empty()),
            out_of_memory: state.oom_killed,
            restart_count: inspected.restart_count,
            restart_policy: host.restart_policy.unwrap_or_default().name,
            started_at: state.started_at.parse().ok(),
            finished_at: state.finished_at.parse().ok(),
            network_mode: host.network_mode,
            networks,
            aliases: endpoints.into_iter().filter_map(|it| it?.aliases).flatten().collect(),
            is_disposable: label(DISPOSABLE_LABEL).is_some(),
            env: variables.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            revision: label("org.opencontainers.image.revision"),
            project: label("com.docker.compose.project"),
            working_folder: label("com.docker.compose.project.working_dir"),
            service: label("com.docker.compose.service"),
            compose_files: label("com.docker.compose.project.config_files")
                .map(|files| files.split_terminator(',').map(str::to_owned).collect())
                .unwrap_or_default(),
            image: config.image,
            mounts: mounts.chain(in_memory).collect(),
            ports: ports.collect(),
            log: Log::default(),
        }
    }

    pub fn is_running(&self) -> bool {
        self.state == "running"
    }

    /// `None` if it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn api_port(&self) -> u16 {
        self.variable("API_PORT").and_then(|port| port.parse().ok()).unwrap_or(USUAL_API_PORT)
    }

    pub fn is_api_enabled(&self) -> bool {
        !self.variable("API_ENABLED").is_some_and(|value| value.eq_ignore_ascii_case("false"))
    }

    pub fn port(&self, inside: &str) -> Option<&Port> {
        self.ports.iter().find(|port| port.inside == inside)
    }

    /// Where the game's UDP port is published, for friends if it is for them at all.
    pub fn game_port(&self) -> Option<&Port> {
        let bindings = self.ports.iter().filter(|port| port.inside == "24642/udp");
        bindings.min_by_key(|port| port.is_on_loopback())
    }

    /// The innermost mount that holds `path`.
    pub fn mount_over(&self, path: &str) -> Option<&Mount> {
        let over = self.mounts.iter().filter(|it| Path::new(path).starts_with(&it.destination));
        over.max_by_key(|mount| mount.destination.len())
    }

    /// The first seven digits of the commit that the image was built from.
    pub fn commit(&self) -> Option<&str> {
        let short = self.variable("SDVD_GIT_SHA")?.get(..7)?;
        short.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(short)
    }

    pub fn tag(&self) -> Option<&str> {
        let last = self.image.rsplit('/').next().filter(|last| !last.contains("sha256:"))?;
        Some(last.split_once(':').map_or("latest", |(_, tag)| tag))
    }
}

/// Podman has states of its own.
fn in_dockers_words(state: &str) -> &str {
    match state {
        "stopped" => "exited",
        "configured" | "initialized" => "created",
        other => other,
    }
}
