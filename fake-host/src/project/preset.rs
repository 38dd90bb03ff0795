//! The containers that a stack begins with: the fakes as JunimoServer's compose file would deploy them.

use super::{
    Container, Kind, Labels, Mapping, Mount, PROJECT_LABEL, RestartPolicy, Slot, Spec,
    compose_labels, digest,
};
use jiff::Timestamp;
use std::{collections::BTreeMap, sync::Arc};

pub(crate) const API_PORT: u16 = 8080;
pub(crate) const SIDECAR_PORT: u16 = 3001;
pub(crate) const GAME_PORT: u16 = 24642;
pub(crate) const QUERY_PORT: u16 = 27015;
const CLIENT_PORT: u16 = 5123;
pub(crate) const VNC_PORT: u16 = 5800;
pub(crate) const SAVES: &str = "/config/xdg/config/StardewValley";
pub(crate) const MODS: &str = "/data/Mods";

/// The compose file passes these even when `.env` does not name them.
const SERVER_DEFAULTS: &[(&str, &str)] = &[
    ("VNC_PASSWORD", ""),
    ("ALLOW_INSECURE_SETUP", "false"),
    ("SERVER_TPS", "60"),
    ("SERVER_FPS", "0"),
    ("SDVD_TPS_AGNOSTIC_PACING", "true"),
    ("SETTINGS_PATH", "/data/settings/server-settings.json"),
    ("API_ENABLED", "true"),
    ("API_KEY", ""),
    ("SERVER_PASSWORD", ""),
    ("MAX_LOGIN_ATTEMPTS", "3"),
    ("AUTH_TIMEOUT_SECONDS", "120"),
];
const SIDECAR_DEFAULTS: &[(&str, &str)] = &[
    ("STEAM_USERNAME", ""),
    ("STEAM_PASSWORD", ""),
    ("STEAM_REFRESH_TOKEN", ""),
    ("STEAM_KEEP_LANGUAGES", ""),
];

/// Where the compose file would be.
pub(crate) fn folder_of(project: &str) -> String {
    format!("/home/junimo/{project}")
}

/// The fake's variables, with the values that they have inside a real container.
fn variables(slot: &Slot) -> BTreeMap<String, String> {
    let defaults = match slot.kind {
        Kind::Server => SERVER_DEFAULTS,
        Kind::Sidecar => SIDECAR_DEFAULTS,
        _ => &[],
    };
    let given = slot.fake.env.iter().map(|(key, value)| match key {
        "STEAM_AUTH_URL" if !value.is_empty() => (key, "http://steam-auth:3001"),
        _ => (key, value),
    });
    let port = (slot.kind == Kind::Server).then_some(("API_PORT", "8080"));
    let all = defaults.iter().copied().chain(given).chain(port);
    all.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

fn labels(project: &str, service: &str) -> Labels {
    compose_labels(&[
        ("config-hash", &digest(service)),
        ("container-number", "1"),
        ("oneoff", "False"),
        ("project", project),
        ("project.config_files", &format!("{}/docker-compose.yml", folder_of(project))),
        ("project.working_dir", &folder_of(project)),
        ("service", service),
        ("version", "2.36.2"),
    ])
}

fn spec(slot: &Slot, project: &str, service: &str) -> Spec {
    let volume = |name, destination| Mount::volume(format!("{project}_{name}"), destination);
    let bind =
        |name, destination| Mount::bind(format!("{}/{name}", folder_of(project)), destination);
    let published = |port, protocol| Mapping::new(port, protocol, Some(port));
    let mut mounts = vec![volume("game-data", "/data/game")];
    let ports = match slot.kind {
        Kind::Server => {
            mounts.extend([
                volume("saves", SAVES),
                bind(".local-container/settings", "/data/settings"),
                bind("diagnostics", "/data/diagnostics"),
            ]);
            let tcp = [VNC_PORT, API_PORT].map(|port| published(port, "tcp"));
            [tcp, [GAME_PORT, QUERY_PORT].map(|port| published(port, "udp"))].concat()
        }
        Kind::Sidecar => {
            mounts.push(volume("steam-session", "/data/steam-session"));
            vec![Mapping::new(SIDECAR_PORT, "tcp", None)]
        }
        _ => vec![published(CLIENT_PORT, "tcp")],
    };
    // The compose file has no test client. With the project's label, Compose would take one for an orphan.
    let is_composed = slot.kind != Kind::Client;
    let mut labels = labels(project, service);
    labels.retain(|name, _| is_composed || !name.starts_with(PROJECT_LABEL));
    Spec {
        is_preset: true,
        env: variables(slot),
        labels,
        mounts,
        ports,
        network_mode: format!("{project}_default"),
        tty: is_composed,
        open_stdin: is_composed,
        restart_policy: RestartPolicy { name: "unless-stopped".into(), maximum_retry_count: 0 },
        cap_add: (slot.kind != Kind::Sidecar).then(|| vec!["SYS_TIME".into()]),
        ..Spec::default()
    }
}

impl Container {
    /// Each has its fake from the start.
    pub fn presets(
        slots: &[Arc<Slot>],
        project: &str,
        seed: u64,
        created: Timestamp,
    ) -> Vec<Arc<Self>> {
        let mut clients = 0..;
        let containers = slots.iter().filter_map(|slot| {
            let service = match slot.kind {
                Kind::Server => "server".to_owned(),
                Kind::Sidecar => "steam-auth".to_owned(),
                Kind::Client => format!("test-client-{}", clients.next()?),
                Kind::Bot | Kind::Busybox | Kind::Alpine => return None,
            };
            let (id, name) = (digest(&format!("{seed} {service}")), format!("sdvd-{service}"));
            let spec = spec(slot, project, &service);
            let aliases = [(spec.network_mode.clone(), vec![name.clone(), service])].into();
            *slot.occupant.lock() = Some(id.clone());
            Some(Self::new(slot, id, name, spec, aliases, created))
        });
        containers.collect()
    }
}
