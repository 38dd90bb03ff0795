//! One container, as `docker inspect` and its log show it.

use std::collections::BTreeMap;
use std::net::IpAddr;

use bollard::models::ContainerInspectResponse;
use jiff::Timestamp;

use super::Log;
use crate::redact::Redactor;

/// The variables that checks may see. The others are only learnt, so that they can be masked.
const VISIBLE: [&str; 6] =
    ["API_ENABLED", "API_PORT", "STEAM_AUTH_URL", "SETTINGS_PATH", "SDVD_GIT_SHA", "SMAPI_VERSION"];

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
    pub network_mode: String,
    pub revision: Option<String>,
    /// The compose project, the folder in which it was brought up, and the service.
    pub project: Option<String>,
    pub working_folder: Option<String>,
    pub service: Option<String>,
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

impl Container {
    pub(super) fn of(inspected: ContainerInspectResponse) -> Self {
        let state = inspected.state.unwrap_or_default();
        let config = inspected.config.unwrap_or_default();
        let host = inspected.host_config.unwrap_or_default();
        let variables = config.env.iter().flatten().filter_map(|line| line.split_once('='));
        let label = |name| config.labels.as_ref()?.get(name).cloned();
        let mounts = inspected.mounts.into_iter().flatten().map(|mount| Mount {
            destination: mount.destination.unwrap_or_default(),
            kind: word(mount.typ),
            volume: mount.name,
            source: mount.source.filter(|it| !it.is_empty()),
            is_writable: mount.rw != Some(false),
        });
        let in_memory = host.tmpfs.into_iter().flatten().map(|(destination, _)| Mount {
            destination,
            kind: "tmpfs".into(),
            is_writable: true,
            ..Mount::default()
        });
        let bindings = inspected.network_settings.and_then(|it| it.ports).into_iter().flatten();
        let ports = bindings.flat_map(|(inside, bindings)| {
            bindings.into_iter().flatten().filter_map(move |binding| {
                let bound_to = binding.host_ip.and_then(|ip| ip.parse().ok());
                let published = binding.host_port?.parse().ok()?;
                Some(Port { inside: inside.clone(), bound_to, published })
            })
        });
        Self {
            id: inspected.id.unwrap_or_default(),
            name: inspected.name.unwrap_or_default().trim_start_matches('/').to_owned(),
            image_id: inspected.image.unwrap_or_default(),
            state: word(state.status),
            exit_code: state.exit_code.unwrap_or_default(),
            error: state.error.filter(|it| !it.is_empty()),
            out_of_memory: state.oom_killed == Some(true),
            restart_count: inspected.restart_count.unwrap_or_default(),
            restart_policy: word(host.restart_policy.and_then(|policy| policy.name)),
            started_at: state.started_at.and_then(|at| at.parse().ok()),
            network_mode: host.network_mode.unwrap_or_default(),
            env: variables.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            image: config.image.unwrap_or_default(),
            revision: label("org.opencontainers.image.revision"),
            project: label("com.docker.compose.project"),
            working_folder: label("com.docker.compose.project.working_dir"),
            service: label("com.docker.compose.service"),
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
        self.variable("API_PORT").and_then(|port| port.parse().ok()).unwrap_or(8080)
    }

    pub fn is_api_enabled(&self) -> bool {
        !self.variable("API_ENABLED").is_some_and(|value| value.eq_ignore_ascii_case("false"))
    }

    pub fn port(&self, inside: &str) -> Option<&Port> {
        self.ports.iter().find(|port| port.inside == inside)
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

    pub(super) fn learn(&self, redactor: &Redactor) {
        self.env.iter().for_each(|(name, value)| redactor.learn_variable(name, value));
        for line in self.log.entries.iter().flat_map(|entry| entry.lines()) {
            redactor.learn_log_line(line);
        }
    }

    pub(super) fn mask(&mut self, redactor: &Redactor) {
        self.env.retain(|name, _| VISIBLE.contains(&name.as_str()));
        for entry in &mut self.log.entries {
            for line in entry.rest.iter_mut().chain([&mut entry.text]) {
                *line = redactor.mask_log_line(line);
            }
        }
    }
}

fn word(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
